#include "gltf_images.h"

#include <set>

#include "patina/core/error.h"
#include "patina/core/files.h"
#include "patina/picture/image_files.h"
#include "patina/scene/references.h"
#include "patina/texturing/source_materials.h"

namespace patina {
namespace {

/// Whether it could be. An image that an extension names stays in its own format.
bool restore_image(Scene& scene, std::size_t number, const SourceTexture& texture, bool is_plain, Journal& journal) {
  if (texture.is_missing()) return false;
  std::string bytes = texture.bytes;
  std::string type(gltf_image_type(bytes));
  if (type.empty() && (is_plain || !texture.tiles.empty())) {
    const std::optional<Image> image = decode_texture(texture, journal);
    if (!image) return false;
    bytes = encode_png(*image);
    type = "image/png";
  } else if (type.empty()) {
    type = bytes.starts_with("RIFF")
               ? "image/webp"
               : scene.item("images", number).value("mimeType", "image/" + extension_of(texture.name).erase(0, 1));
  }
  const int view = scene.add_view(std::move(bytes));
  scene.item("images", number).update({{"bufferView", view}, {"mimeType", type}});
  return true;
}

}  // namespace

int add_image(Scene& scene, const std::string& name, std::string encoded) {
  const std::string_view type = encoded.starts_with("RIFF") ? "image/webp" : gltf_image_type(encoded);
  return scene.append("images",
                      {{"name", name}, {"mimeType", type}, {"bufferView", scene.add_view(std::move(encoded))}});
}

int add_texture(Scene& scene, int image, const TextureUse& use) {
  constexpr std::array gltf_wraps{10497, 33071, 33648};
  const Json sampler{{"wrapS", gltf_wraps.at(static_cast<int>(use.wrap[0]))},
                     {"wrapT", gltf_wraps.at(static_cast<int>(use.wrap[1]))}};
  Json texture{{"sampler", scene.append_unless_there("samplers", sampler)}};
  if (member(scene.item("images", image), "mimeType") == "image/webp") {
    constexpr const char* webp = "EXT_texture_webp";
    texture["extensions"][webp]["source"] = image;
    Json& required = scene.document["extensionsRequired"];
    if (std::find(required.begin(), required.end(), webp) == required.end()) required.push_back(webp);
  } else {
    texture["source"] = image;
  }
  return scene.append_unless_there("textures", texture);
}

std::optional<Image> decode_texture(const SourceTexture& texture, Journal& journal) {
  if (!texture.tiles.empty()) {
    journal.warn(
        fmt::format("{}: glTF has no UDIM, so this set is left off the parts that keep their own material; export to "
                    "USD to keep it",
                    texture.name));
    return std::nullopt;
  }
  try {
    return decode_source_texture(texture);
  } catch (const Error& error) {
    journal.warn(fmt::format("{}; this texture is left out", error.what()));
    return std::nullopt;
  }
}

Image with_srgb_curve(Image image) {
  if (!image.is_linear) return image;
  image = linear_colours(std::move(image));
  for (std::size_t i = 0; i < image.values.size(); ++i) {
    const bool is_alpha = image.channels % 2 == 0 && (i + 1) % image.channels == 0;
    if (!is_alpha) image.values[i] = srgb_from_linear(image.values[i]);
  }
  image.is_linear = false;
  return image;
}

void restore_images(Scene& scene, const Mesh& mesh, std::size_t count, Journal& journal) {
  const bool keeps_all = !can_renumber(scene);
  const std::vector<bool> used = referenced_items(scene, "textures");
  std::map<std::size_t, bool> is_restored;
  const auto restore = [&](const Json& image, bool is_plain) {
    if (image.is_null()) return false;
    const auto [entry, is_new] = is_restored.try_emplace(image, true);
    if (is_new && entry->first < count)
      entry->second = restore_image(scene, image, mesh.textures.at(image), is_plain, journal);
    return entry->second;
  };
  std::set<Json> lost;
  for (std::size_t i = 0; i < used.size(); ++i) {
    if (!used[i] && !keeps_all) continue;
    Json texture = scene.item("textures", i);
    if (!restore(member(texture, "source"), true)) texture.erase("source");
    bool has_image = texture.contains("source");
    for (const auto& [name, other] : member(scene.item("textures", i), "extensions").items()) {
      if (!other.contains("source")) continue;
      has_image = restore(other["source"], false) || has_image;
      if (!restore(other["source"], false)) texture["extensions"].erase(name);
    }
    if (!has_image) lost.insert(i);
    scene.item("textures", i) = std::move(texture);
  }
  for (std::size_t i = 0; i < count && keeps_all; ++i) {
    if (!restore(i, false)) restore_image(scene, i, {"white.png", encode_png(Image(1, 1, 3, 1))}, true, journal);
  }
  for (std::size_t i = 0; i < member(scene.document, "materials").size(); ++i) {
    for_each_texture_info(scene.item("materials", i), [&](Json& holder, const std::string& key) {
      if (!lost.contains(holder[key]["index"])) return;
      holder.erase(key);
      if (key == "emissiveTexture") holder.erase("emissiveFactor");
    });
  }
}

}  // namespace patina
