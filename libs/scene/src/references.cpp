#include "patina/scene/references.h"

#include "patina/core/text.h"
#include "patina/scene/glb_format.h"

namespace patina {
namespace {

using Visit = std::function<void(Json&)>;

/// Where the numbers are. A star stands for each item or member.
constexpr std::pair<std::string_view, std::string_view> reference_paths[] = {
    {"nodes", "scenes/*/nodes/*"},
    {"nodes", "nodes/*/children/*"},
    {"nodes", "nodes/*/extensions/MSFT_lod/ids/*"},
    {"nodes", "skins/*/joints/*"},
    {"nodes", "skins/*/skeleton"},
    {"nodes", "animations/*/channels/*/target/node"},
    {"meshes", "nodes/*/mesh"},
    {"materials", "meshes/*/primitives/*/material"},
    {"materials", "meshes/*/primitives/*/extensions/KHR_materials_variants/mappings/*/material"},
    {"materials", "materials/*/extensions/MSFT_lod/ids/*"},
    {"textures", "materials/*/extras/patina:masks/*/index"},
    {"textures", "materials/*/extensions/PATINA_materials_ages/*/*/index"},
    {"images", "textures/*/source"},
    {"images", "textures/*/extensions/*/source"},
    {"samplers", "textures/*/sampler"},
    {"accessors", "meshes/*/primitives/*/attributes/*"},
    {"accessors", "meshes/*/primitives/*/targets/*/*"},
    {"accessors", "meshes/*/primitives/*/indices"},
    {"accessors", "nodes/*/extensions/EXT_mesh_gpu_instancing/attributes/*"},
    {"accessors", "skins/*/inverseBindMatrices"},
    {"accessors", "animations/*/samplers/*/input"},
    {"accessors", "animations/*/samplers/*/output"},
    {"bufferViews", "accessors/*/bufferView"},
    {"bufferViews", "accessors/*/sparse/*/bufferView"},
    {"bufferViews", "images/*/bufferView"}};

void follow_path(Json& value, std::string_view path, const Visit& visit) {
  if (path.empty()) return visit(value);
  if (!value.is_structured()) return;
  const std::string key(path.substr(0, path.find('/')));
  path.remove_prefix(std::min(key.size() + 1, path.size()));
  if (key == "*") {
    for (Json& each : value) follow_path(each, path, visit);
  } else if (value.contains(key)) {
    follow_path(value[key], path, visit);
  }
}

/// Instances that age apart need their own UVs, and often nothing else.
void share_equal_accessors(Scene& scene) {
  std::map<std::pair<Json, std::string_view>, std::size_t> firsts;
  std::vector<std::size_t> numbers;
  for (Json accessor : member(scene.document, "accessors")) {
    std::string_view bytes;
    if (accessor.contains("bufferView")) {
      Json view = scene.item("bufferViews", accessor["bufferView"]);
      bytes = scene.views.at(whole_number(accessor["bufferView"]));
      view.erase("byteOffset");
      accessor["bufferView"] = std::move(view);
    }
    numbers.push_back(firsts.try_emplace({std::move(accessor), bytes}, numbers.size()).first->second);
  }
  for_each_reference(scene.document, "accessors", [&](Json& number) { number = numbers.at(whole_number(number)); });
}

}  // namespace

void for_each_texture_info(Json& material, const std::function<void(Json&, const std::string&)>& visit) {
  if (!material.is_object()) return;
  std::vector<std::string> keys;
  for (auto entry = material.begin(); entry != material.end(); ++entry) {
    if (entry.key().ends_with("Texture") && entry->contains("index")) {
      keys.push_back(entry.key());
    } else if (entry.key() != "extras") {
      for_each_texture_info(*entry, visit);
    }
  }
  for (const std::string& key : keys) visit(material, key);
}

void for_each_reference(Json& document, std::string_view array, const Visit& visit) {
  for (const auto& [target, path] : reference_paths) {
    if (target == array) follow_path(document, path, visit);
  }
  if (array != "textures") return;
  follow_path(document, "materials/*", [&](Json& material) {
    for_each_texture_info(material, [&](Json& holder, const std::string& key) { visit(holder[key]["index"]); });
  });
}

std::vector<bool> referenced_items(Scene& scene, const char* array) {
  std::vector<bool> used(member(scene.document, array).size());
  for_each_reference(scene.document, array, [&](const Json& number) {
    scene.item(array, number);
    used[whole_number(number)] = true;
  });
  return used;
}

std::vector<int> keep_items(Scene& scene, const char* array, const std::vector<bool>& kept) {
  std::vector<int> numbers(kept.size(), -1);
  Json items = Json::array();
  const bool are_views = std::string_view(array) == "bufferViews";
  for (std::size_t i = 0; i < kept.size(); ++i) {
    if (!kept[i]) continue;
    numbers[i] = static_cast<int>(items.size());
    if (are_views) std::swap(scene.views[items.size()], scene.views[i]);
    items.push_back(std::move(scene.document[array].at(i)));
  }
  if (are_views) scene.views.resize(items.size());
  scene.document[array] = std::move(items);
  for_each_reference(scene.document, array, [&](Json& number) { number = numbers.at(whole_number(number)); });
  return numbers;
}

bool can_renumber(const Scene& scene) {
  const Json& used = member(scene.document, "extensionsUsed");
  return std::all_of(used.begin(), used.end(), [](const Json& name) {
    return std::ranges::any_of(
        std::array{"KHR_materials_*", "KHR_texture_*", "EXT_texture_*", "KHR_lights_punctual", "KHR_mesh_quantization",
                   "KHR_node_visibility", "KHR_xmp*", "EXT_mesh_gpu_instancing", "MSFT_lod", "PATINA_materials_ages"},
        [&](const char* glob) { return matches_glob(glob, name.get<std::string>()); });
  });
}

void drop_unused_data(Scene& scene) {
  if (!can_renumber(scene)) return;
  share_equal_accessors(scene);
  for (const char* array : {"textures", "images", "samplers", "accessors", "bufferViews"}) {
    keep_items(scene, array, referenced_items(scene, array));
  }
}

}  // namespace patina
