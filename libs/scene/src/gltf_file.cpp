#include "patina/scene/gltf_file.h"

#include "patina/core/files.h"
#include "patina/core/memory.h"
#include "patina/core/text.h"
#include "patina/scene/glb_format.h"
#include "patina/scene/side_files.h"

namespace patina {
namespace {

/// Copying and printing a document recurse.
constexpr int max_json_depth = 200;

void check_depth(std::string_view json) {
  int depth = 0;
  bool is_quoted = false;
  for (std::size_t i = 0; i < json.size(); ++i) {
    if (json[i] == '"') is_quoted = !is_quoted;
    if (is_quoted) {
      i += json[i] == '\\' ? 1 : 0;
    } else if (json[i] == ']' || json[i] == '}') {
      --depth;
    } else if ((json[i] == '[' || json[i] == '{') && ++depth > max_json_depth) {
      fail("its JSON is nested more than {} deep", max_json_depth);
    }
  }
}

GlbChunks chunks_of(std::string_view bytes) {
  return bytes.starts_with(glb_magic) ? split_glb(bytes) : GlbChunks{bytes, {}};
}

}  // namespace

Scene parse_gltf(std::string_view bytes) {
  const std::string_view json = chunks_of(bytes).json;
  check_depth(json);
  Scene scene;
  scene.document = Json::parse(json, nullptr, false);
  if (!scene.document.is_object()) fail("it is not a glTF file, or is cut short");
  if (member(member(scene.document, "asset"), "version") == "1.0") fail("it is not of glTF's version 2");
  for (const char* array : {"accessors", "animations", "buffers", "bufferViews", "cameras", "images", "materials",
                            "meshes", "nodes", "samplers", "scenes", "skins", "textures"}) {
    const Json& items = member(scene.document, array);
    const bool is_sound = items.is_array() && std::all_of(items.begin(), items.end(), std::mem_fn(&Json::is_object));
    if (scene.document.contains(array) && !is_sound) fail("its {} are not a list of objects", array);
  }
  return scene;
}

void load_views(Scene& scene, std::string_view bytes, const std::filesystem::path& file, const AssetFolder& folder,
                Journal& journal) {
  std::map<std::size_t, std::string> loaded;
  const auto buffer = [&](const Json& index) -> std::string_view {
    const Json& uri = member(scene.item("buffers", index), "uri");
    if (uri.is_null()) return chunks_of(bytes).binary;
    const auto [entry, is_new] = loaded.try_emplace(whole_number(index));
    if (!is_new) return entry->second;
    const auto& text = uri.get_ref<const std::string&>();
    if (text.starts_with("data:")) return entry->second = data_of_uri(text);
    const auto found = find_side_file(text, file, journal);
    if (!found) fail("{}: its data file {} is missing; put it back beside the mesh", file.string(), one_line(text));
    folder.require(*found, file);
    return entry->second = read_file(*found, journal);
  };
  std::vector<std::string_view> slices;
  double total = 0;
  for (const Json& view : member(scene.document, "bufferViews")) {
    const Json* place = &view;
    for (const char* name : meshopt_extensions) {
      if (!extension(view, name).is_null()) place = &extension(view, name);
    }
    total += static_cast<double>(slices.emplace_back(view_bytes(*place, buffer(place->at("buffer")))).size());
  }
  require_memory(2 * total, "reading " + file.string(), "decimate the mesh");
  scene.views = {slices.begin(), slices.end()};
}

std::string data_of_uri(std::string_view uri) {
  const std::string_view text = uri.substr(uri.find(',') + 1);
  if (!uri.substr(0, uri.find(',')).ends_with(";base64")) return unescaped_uri(text);
  static constexpr auto values = [] {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<int, 256> table{};
    table.fill(-1);
    for (int i = 0; i < 64; ++i) table[digits[i]] = i;
    return table;
  }();
  std::string bytes;
  std::uint32_t bits = 0;
  int count = 0;
  for (const unsigned char letter : text.substr(0, text.find('='))) {
    if (letter <= ' ') continue;
    if (values[letter] < 0) fail("its embedded data is not base64");
    bits = bits << 6 | static_cast<std::uint32_t>(values[letter]);
    count += 6;
    if (count >= 8) bytes += static_cast<char>(bits >> (count -= 8));
  }
  return bytes;
}

std::string one_line(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char letter) { return letter < ' '; }, ' ');
  return utf8_text(text.substr(0, 200));
}

}  // namespace patina
