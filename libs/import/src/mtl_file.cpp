// Wavefront's MTL format, with the PBR keys that came later, and with the meanings that Blender gives the older ones.
#include "mtl_file.h"

#include "classic_material.h"
#include "patina/core/files.h"
#include "patina/core/text.h"
#include "patina/core/text_reading.h"
#include "patina/scene/gltf_file.h"
#include "patina/scene/side_files.h"

namespace patina {
namespace {

/// What follows each keyword of one material. The keywords are in lower case.
using MtlEntry = std::map<std::string, std::string>;

std::string_view take_mtl_word(std::string_view& line) {
  const std::string_view word = line.substr(0, line.find_first_of(" \t"));
  line = trim(line.substr(word.size()));
  return word;
}

/// As many as there are, up to `most`. They may have decimal commas.
std::vector<float> take_mtl_numbers(std::string_view& line, std::size_t most) {
  std::vector<float> numbers;
  for (std::string_view rest = line; numbers.size() < most; line = rest) {
    const std::optional<double> number = read_number(take_mtl_word(rest));
    if (!number || !std::isfinite(static_cast<float>(*number))) break;
    numbers.push_back(static_cast<float>(*number));
  }
  return numbers;
}

std::string unquoted(std::string_view name) {
  const bool is_quoted = name.size() > 1 && name.front() == '"' && name.find('"', 1) != std::string_view::npos;
  return std::string(is_quoted ? name.substr(1, name.find('"', 1) - 1) : name);
}

/// One number stands for a grey.
std::optional<V3f> mtl_value(const MtlEntry& entry, const char* key) {
  const auto found = entry.find(key);
  std::string_view text = found == entry.end() ? std::string_view() : found->second;
  const std::vector<float> n = take_mtl_numbers(text, 3);
  if (n.empty()) return std::nullopt;
  return n.size() == 3 ? V3f(n[0], n[1], n[2]) : V3f(n[0]);
}

struct MtlTexture {
  std::string file;
  TextureUse mapping;
  float bump_scale = 1;

  explicit MtlTexture(std::string_view line) {
    for (std::string_view rest = line; rest.starts_with('-'); line = rest) {
      const std::string option = lower_case(take_mtl_word(rest));
      const std::vector<float> n = take_mtl_numbers(rest, option == "-s" || option == "-o" || option == "-t" ? 3
                                                          : option == "-mm"                                  ? 2
                                                                                                             : 1);
      const std::string word(n.empty() ? take_mtl_word(rest) : "");
      if (rest.empty()) break;  // it was a name that starts with a dash
      for (std::size_t k = 0; k < std::min<std::size_t>(n.size(), 2); ++k) {
        if (option == "-s") mapping.transform[k][k] = n[k];
        if (option == "-o") mapping.transform[2][k] = n[k];
      }
      if (option == "-bm" && !n.empty()) bump_scale = n[0];
      if (option == "-clamp" && word == "on") mapping.wrap = {TextureWrap::clamp, TextureWrap::clamp};
      if (option == "-imfchan") mapping.channel = word == "g" ? 1 : word == "b" ? 2 : 0;
    }
    file = unquoted(line);
  }
};

void read_mtl_factors(const MtlEntry& entry, SourceMaterial& material) {
  const V3f colour = mtl_value(entry, "kd").value_or(V3f(0.8F));
  material.base_colour = {saturate(colour.x), saturate(colour.y), saturate(colour.z), 1};
  set_opacity(material, mtl_value(entry, "d").value_or(V3f(1) - mtl_value(entry, "tr").value_or(V3f(0))).x);
  if (const auto exponent = mtl_value(entry, "ns")) material.roughness = 1 - std::sqrt(saturate(exponent->x / 1000));
  const auto has = [&](const char* key) { return mtl_value(entry, key).has_value(); };
  if (std::ranges::none_of(std::array{"ns", "illum", "pr", "pm"}, has)) material.specular = 0;
  if (const auto sheen = mtl_value(entry, "ks")) material.specular = 2 * saturate(sheen->dot(V3f(1)) / 3);
  // Blender writes metalness as a grey Ka, with a model that reflects.
  const float model = mtl_value(entry, "illum").value_or(V3f(2)).x;
  const V3f ambient = mtl_value(entry, "ka").value_or(V3f(0));
  if ((model == 3 || model == 6) && ambient == V3f(ambient.x)) material.metalness = saturate(ambient.x);
  if (const auto roughness = mtl_value(entry, "pr")) material.roughness = saturate(roughness->x);
  if (const auto metalness = mtl_value(entry, "pm")) material.metalness = saturate(metalness->x);
  const V3f glow = mtl_value(entry, "ke").value_or(V3f(0));
  material.emission = {std::max(glow.x, 0.0F), std::max(glow.y, 0.0F), std::max(glow.z, 0.0F)};
}

SourceMaterial read_mtl_entry(MtlEntry entry, const std::filesystem::path& file, SourceFile& source, Journal& journal) {
  SourceMaterial material;
  read_mtl_factors(entry, material);
  if (entry.contains("map_ke")) material.emission = V3f(0);
  std::set<std::string> files_read;
  const auto take = [&](std::initializer_list<const char*> keys, TextureUse& use) {
    const auto* key = std::ranges::find_if(keys, [&](const char* each) { return entry.contains(each); });
    if (key == keys.end()) return;
    const MtlTexture texture(entry.extract(*key).mapped());
    files_read.insert(texture.file);
    const int number = add_texture(read_texture(texture.file, file, source, journal), source).texture;
    if (number < 0) return;
    use = texture.mapping;
    use.texture = number;
    use.may_be_height = &use == &material.normal_texture;
    if (&use == &material.normal_texture) material.normal_scale = texture.bump_scale;
  };
  take({"map_kd"}, material.base_colour_texture);
  take({"map_d"}, material.opacity_texture);
  take({"map_pr", "map_ns"}, material.roughness_texture);
  take({"map_pm", "map_refl"}, material.metalness_texture);
  take({"norm", "map_kn", "map_bump", "bump", "disp", "map_disp"}, material.normal_texture);
  take({"map_ke"}, material.emission_texture);
  for (const auto& [key, rest] : entry) {
    const bool is_texture =
        key.starts_with("map_") || key == "bump" || key == "disp" || key == "decal" || key == "refl";
    if (is_texture && !files_read.contains(MtlTexture(rest).file)) {
      leave_out_texture(one_line(key), MtlTexture(rest).file, file, source, journal);
    }
  }
  for (const char* key : {"pc", "ps", "aniso"}) {
    if (mtl_value(entry, key).value_or(V3f(0)).x == 0) continue;
    journal.warn(fmt::format("{}: its clear coat, sheen and anisotropy are left out; glTF keeps them", file.string()));
  }
  let_textures_replace_factors(material);
  return material;
}

std::map<std::string, MtlEntry> parse_mtl(std::string_view text) {
  std::map<std::string, MtlEntry> entries;
  MtlEntry* entry = nullptr;
  for (const std::string& whole : split(text, "\r\n")) {
    std::string_view line = whole;
    const std::string key = lower_case(take_mtl_word(line));
    if (key == "newmtl") {
      entry = &entries[utf8_text(line)];
    } else if (entry != nullptr && !line.empty()) {
      (*entry)[key] = trim(line.substr(0, line.find(" # ")));
    }
  }
  return entries;
}

/// A line has one name, which may have spaces, or several.
std::vector<std::string> material_file_names(std::string_view line) {
  std::vector<std::string> names;
  const std::string lower = lower_case(line);
  for (std::size_t begin = 0; begin < line.size();) {
    const std::size_t end = std::min({lower.find(".mtl ", begin), lower.find(".mtl\" ", begin), line.size()});
    const std::size_t length = std::min(line.find(' ', end), line.size()) - begin;
    const std::string_view name = trim(line.substr(begin, length));
    if (name.starts_with('#')) break;
    names.push_back(unquoted(name));
    begin += length + 1;
  }
  return names;
}

}  // namespace

std::map<std::string, SourceMaterial> read_material_files(const std::vector<std::string>& lines,
                                                          const std::set<std::string>& used, SourceFile& source,
                                                          Journal& journal) {
  std::set<std::string> names;
  for (const std::string& line : lines) {
    for (const std::string& name : material_file_names(line)) names.insert(name);
  }
  std::map<std::string, SourceMaterial> materials;
  for (const std::string& name : names) {
    auto file = find_side_file(name, source.path, journal);
    // An OBJ and its MTL are often renamed together.
    if (!file) file = find_side_file(source.path.stem().string() + ".mtl", source.path, journal);
    if (!file) {
      journal.warn(fmt::format("{}: its material file {} is missing, so its own colours and textures are left out",
                               source.path.string(), one_line(name)));
      continue;
    }
    source.folder.require(*file, source.path);
    std::string text = read_file(*file, journal);
    make_utf8(text, *file);
    strip_byte_order_mark(text);
    for (const auto& [material, entry] : parse_mtl(text)) {
      if (used.contains(material) && !materials.contains(material)) {
        materials[material] = read_mtl_entry(entry, *file, source, journal);
        continue;
      }
      for (const auto& [key, rest] : entry) {
        if (key.starts_with("map_")) find_side_file(MtlTexture(rest).file, *file, journal, source.path);
      }
    }
  }
  return materials;
}

}  // namespace patina
