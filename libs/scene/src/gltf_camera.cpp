// glTF 2.0, sections 3.5, 3.10 and 3.11.
#include "patina/scene/gltf_camera.h"

#include <Imath/ImathQuat.h>

#include <map>

#include "patina/core/files.h"
#include "patina/core/text.h"
#include "patina/scene/gltf_file.h"
#include "patina/scene/pose.h"
#include "patina/scene/usd_translator.h"
#include "usd_camera.h"

namespace patina {
namespace {

using Imath::V4d;

Imath::Quatd as_quaternion(const V4d& xyzw) {
  return Imath::Quatd(xyzw.w, xyzw.x, xyzw.y, xyzw.z).normalized();
}

/// A translation, a rotation or a scale through time. One that stands still has a single key.
struct Track {
  std::vector<double> seconds{0};
  std::vector<V4d> values;  ///< for a cubic spline, three a key: the tangent in, the value and the tangent out
  std::string interpolation = "STEP";
  bool is_rotation = false;

  V4d at(double time) const {
    const bool is_cubic = interpolation == "CUBICSPLINE";
    const auto value = [&](std::size_t key) { return values[is_cubic ? 3 * key + 1 : key]; };
    const std::size_t next = std::upper_bound(seconds.begin(), seconds.end(), time) - seconds.begin();
    if (next == 0) return value(0);
    if (next == seconds.size() || interpolation == "STEP") return value(next - 1);
    const double span = seconds[next] - seconds[next - 1];
    const double t = (time - seconds[next - 1]) / span;
    if (is_cubic) {
      return value(next - 1) + (value(next) - value(next - 1)) * (t * t * (3 - 2 * t)) +
             (values[3 * next - 1] * (1 - t) - values[3 * next] * t) * (span * t * (1 - t));
    }
    if (!is_rotation) return value(next - 1) * (1 - t) + value(next) * t;
    const Imath::Quatd turn = Imath::slerpShortestArc(as_quaternion(value(next - 1)), as_quaternion(value(next)), t);
    return {turn.v.x, turn.v.y, turn.v.z, turn.r};
  }
};

struct NodeMotion {
  Imath::M44d matrix;  ///< a node has this or the tracks
  std::map<std::string, Track> tracks;

  Imath::M44d at(double time) const {
    const auto xyz = [&](const char* path) {
      const V4d value = tracks.at(path).at(time);
      return V3d(value.x, value.y, value.z);
    };
    return matrix * Imath::M44d().setScale(xyz("scale")) * as_quaternion(tracks.at("rotation").at(time)).toMatrix44() *
           Imath::M44d().setTranslation(xyz("translation"));
  }
};

NodeMotion node_motion(const Scene& gltf, std::size_t index) {
  const nlohmann::json& node = gltf.document.at("nodes").at(index);
  NodeMotion motion;
  for (int i = 0; i < 16 && node.contains("matrix"); ++i) motion.matrix[i / 4][i % 4] = node["matrix"].at(i);
  for (auto [path, value] :
       {std::pair("translation", V4d(0)), std::pair("rotation", V4d(0, 0, 0, 1)), std::pair("scale", V4d(1))}) {
    for (int k = 0; k < 4 && node.contains(path) && k < std::ssize(node[path]); ++k) value[k] = node[path].at(k);
    motion.tracks[path].values = {value};
  }
  for (const nlohmann::json& animation : gltf.document.value("animations", nlohmann::json::array())) {
    for (const nlohmann::json& channel : animation.at("channels")) {
      const std::string path = channel.at("target").at("path");
      if (channel["target"].value("node", SIZE_MAX) != index || !motion.tracks.contains(path)) continue;
      const nlohmann::json& sampler = animation.at("samplers").at(channel.at("sampler").get<std::size_t>());
      const std::vector<V4f> values = read_accessor(gltf, sampler.at("output")).as<V4f>();
      Track track{{},
                  std::vector<V4d>(values.begin(), values.end()),
                  sampler.value("interpolation", "LINEAR"),
                  path == "rotation"};
      for (const float time : read_accessor(gltf, sampler.at("input")).as<float>()) track.seconds.push_back(time);
      const std::size_t values_a_key = track.interpolation == "CUBICSPLINE" ? 3 : 1;
      if (track.seconds.empty() || track.values.size() != values_a_key * track.seconds.size()) {
        fail("an animation's keys and values don't match; export it again");
      }
      motion.tracks[path] = std::move(track);
    }
  }
  return motion;
}

std::size_t camera_node(const nlohmann::json& document, const std::string& name) {
  const nlohmann::json nodes = document.value("nodes", nlohmann::json::array());
  std::vector<std::string> known;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (!nodes[i].contains("camera")) continue;
    known.push_back(nodes[i].value("name", ""));
    const nlohmann::json& camera = document.at("cameras").at(nodes[i]["camera"].get<std::size_t>());
    if (name.empty() || name == known.back() || name == camera.value("name", "")) return i;
  }
  if (known.empty()) fail("it has no camera; export it again with its cameras");
  fail("{}", unknown_name("camera", name, known));
}

/// Takes a node's points to the scene at any time, and adds the ends of its keys and its parents' to `key_times`.
std::function<Imath::M44d(double)> node_to_scene(const Scene& gltf, std::size_t index, std::vector<double>& key_times) {
  std::vector<NodeMotion> chain;
  const Pose pose(gltf);
  for (auto node = static_cast<int>(index); node >= 0; node = pose.parents[node]) {
    for (const auto& [path, track] : chain.emplace_back(node_motion(gltf, node)).tracks) {
      if (track.seconds.size() > 1) key_times.insert(key_times.end(), {track.seconds.front(), track.seconds.back()});
    }
  }
  return [chain](double seconds) {
    Imath::M44d matrix;
    for (const NodeMotion& motion : chain) matrix *= motion.at(seconds);
    return matrix;
  };
}

/// glTF has no focus, so it is that of a node named for it, or else a number in the camera's extras.
void find_focus(const Scene& gltf, const Json& stored, GltfCamera& camera, std::vector<double>& key_times) {
  const Json& nodes = gltf.document["nodes"];
  for (const std::string& name : {lower_case(camera.name) + "_focus", std::string("focus")}) {
    for (std::size_t node = 0; node < nodes.size(); ++node) {
      if (lower_case(nodes[node].value("name", "")) != name) continue;
      camera.focus_distance = [own = camera.camera_to_scene,
                               target = node_to_scene(gltf, node, key_times)](double seconds) {
        const Imath::M44d place = own(seconds);
        const V3d back = V3d(place[2][0], place[2][1], place[2][2]).normalized();
        return std::abs((target(seconds).translation() - place.translation()).dot(back));
      };
      return;
    }
  }
  const Json& distance = member(member(stored, "extras"), "focusDistance");
  if (distance.is_number() && distance > 0)
    camera.focus_distance = [metres = distance.get<double>()](double) { return metres; };
}

GltfCamera find_camera(const Scene& gltf, const std::string& name) {
  const std::size_t index = camera_node(gltf.document, name);
  const nlohmann::json& nodes = gltf.document["nodes"];
  const nlohmann::json& stored = gltf.document["cameras"][nodes[index]["camera"].get<std::size_t>()];
  GltfCamera camera;
  camera.name = nodes[index].value("name", stored.value("name", ""));
  if (stored.at("type") == "orthographic") {
    camera.orthographic_height = 2 * std::abs(stored.at("orthographic").at("ymag").get<double>());
    camera.aspect_ratio = 2 * std::abs(stored["orthographic"].at("xmag").get<double>()) / camera.orthographic_height;
  } else {
    camera.vertical_fov_radians = stored.at("perspective").at("yfov");
    if (stored["perspective"].contains("aspectRatio")) camera.aspect_ratio = stored["perspective"]["aspectRatio"];
  }
  if (camera.orthographic_height == 0 && !(camera.vertical_fov_radians > 0 && camera.vertical_fov_radians < pi)) {
    fail("camera '{}' has no field of view between 0 and 180 degrees", camera.name);
  }

  std::vector<double> key_times;
  camera.camera_to_scene = node_to_scene(gltf, index, key_times);
  find_focus(gltf, stored, camera, key_times);
  if (!key_times.empty()) {
    camera.first_second = *std::min_element(key_times.begin(), key_times.end());
    camera.last_second = *std::max_element(key_times.begin(), key_times.end());
  }
  return camera;
}

}  // namespace

GltfCamera read_gltf_camera(const std::filesystem::path& file, const std::string& name, Journal& journal) {
  if (is_usd_file(file)) return blaming(file, [&] { return find_camera(usd_camera_scene(file, name, journal), ""); });
  std::string bytes = read_file(file, journal);
  strip_byte_order_mark(bytes);
  return blaming(file, [&] {
    Scene scene = parse_gltf(bytes);
    // Nothing of a camera's file is copied, so its data may be anywhere.
    if (scene.document.contains("animations")) load_views(scene, bytes, file, AssetFolder(file, {"/"}), journal);
    return find_camera(scene, name);
  });
}

}  // namespace patina
