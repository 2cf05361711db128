#include "usd_camera.h"

#include "patina/core/error.h"
#include "patina/core/files.h"
#include "patina/scene/accessors.h"
#include "patina/scene/pose.h"
#include "patina/scene/usd_translator.h"

namespace patina {

Scene usd_camera_scene(const std::filesystem::path& file, const std::string& name, Journal& journal) {
  require_file(file, journal);
  Json stage =
      ask_usd_translator({{"task", "camera"}, {"file", absolute(file).string()}, {"name", name}}, file, journal);
  if (stage.at("known").empty()) fail("it has no camera; export it again with its cameras");
  if (!stage.contains("lens")) fail("{}", unknown_name("camera", name, stage["known"]));
  const double unit = stage.at("metres_per_unit");
  if (stage["lens"].contains("orthographic")) {
    for (Json& length : stage["lens"]["orthographic"]) length = length.get<double>() * unit;
  }
  const Imath::M44d upright =
      stage.at("is_z_up") ? Imath::M44d(1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1) : Imath::M44d();
  // The keys are floats, so they are taken from where it starts.
  std::optional<V3d> start;
  std::vector<V3f> places;
  std::vector<V4f> turns;
  for (const Json& numbers : stage.at("matrices")) {
    const Imath::M44d matrix = node_matrix({{"matrix", numbers}}) * upright;
    start = start.value_or(matrix.translation() * unit);
    places.emplace_back(matrix.translation() * unit - *start);
    Json node = Json::object();
    set_node_matrix(node, matrix);
    const auto [x, y, z, w] = node.value("rotation", std::array<float, 4>{0, 0, 0, 1});
    turns.emplace_back(x, y, z, w);
  }
  Scene scene;
  const int camera = scene.append("nodes", {{"camera", scene.append("cameras", stage["lens"])}});
  const V3d origin = start.value_or(V3d(0));
  scene.append("nodes", {{"children", {camera}}, {"translation", {origin.x, origin.y, origin.z}}});
  const int times =
      add_accessor(scene, float_elements(stage.at("seconds").get<std::vector<float>>()), AccessorUse::times);
  Json animation;
  const auto animate = [&](int node, const char* path, const Elements& keys) {
    animation["channels"].push_back(
        {{"sampler", animation["samplers"].size()}, {"target", {{"node", node}, {"path", path}}}});
    animation["samplers"].push_back({{"input", times}, {"output", add_accessor(scene, keys, AccessorUse::data)}});
  };
  animate(camera, "translation", float_elements(places));
  animate(camera, "rotation", float_elements(turns));
  std::vector<V3f> focuses;
  for (const Json& distance : stage.at("focus_distances"))
    focuses.emplace_back(0, 0, static_cast<float>(-distance.get<double>() * unit));
  // USD's default is 0.
  if (std::ranges::all_of(focuses, [](const V3f& focus) { return focus.z < 0; })) {
    const int focus = scene.append("nodes", {{"name", "Focus"}});
    scene.item("nodes", camera)["children"] = {focus};
    animate(focus, "translation", float_elements(focuses));
  }
  scene.append("animations", std::move(animation));
  return scene;
}

}  // namespace patina
