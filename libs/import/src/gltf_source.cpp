#include <set>

#include "gltf_compression.h"
#include "patina/scene/glb_format.h"
#include "patina/scene/gltf_file.h"
#include "patina/scene/gltf_materials.h"
#include "patina/scene/references.h"
#include "patina/scene/side_files.h"
#include "source_file.h"

namespace patina {
namespace {

/// Those that Patina reads, or carries through to the export with no loss.
constexpr std::array known_extensions{"KHR_draco_mesh_compression",
                                      "EXT_meshopt_compression",
                                      "KHR_meshopt_compression",
                                      "KHR_mesh_quantization",
                                      "EXT_mesh_gpu_instancing",
                                      "EXT_texture_webp",
                                      "KHR_texture_transform",
                                      "KHR_node_visibility",
                                      "KHR_lights_punctual",
                                      "KHR_animation_pointer",
                                      "KHR_xmp_json_ld",
                                      "MSFT_lod",
                                      "KHR_materials_anisotropy",
                                      "KHR_materials_clearcoat",
                                      "KHR_materials_diffuse_transmission",
                                      "KHR_materials_dispersion",
                                      "KHR_materials_emissive_strength",
                                      "KHR_materials_ior",
                                      "KHR_materials_iridescence",
                                      "KHR_materials_pbrSpecularGlossiness",
                                      "KHR_materials_sheen",
                                      "KHR_materials_specular",
                                      "KHR_materials_transmission",
                                      "KHR_materials_unlit",
                                      "KHR_materials_variants",
                                      "KHR_materials_volume"};

void check_extensions(Scene& scene, const std::filesystem::path& file) {
  for (const Json& entry : member(scene.document, "extensionsRequired")) {
    const auto name = entry.get<std::string>();
    if (std::ranges::find(known_extensions, name) == known_extensions.end()) {
      fail("{}: it needs {}, which Patina doesn't read; export it again without that", file.string(), one_line(name));
    }
  }
  for (const Json& name : Json(member(scene.document, "extensionsRequired"))) scene.use_extension(name);
}

/// All that an export will carry through, so that damage shows now.
void check_scene(Scene& scene) {
  for (const char* array :
       {"nodes", "meshes", "materials", "textures", "images", "samplers", "accessors", "bufferViews"}) {
    referenced_items(scene, array);
  }
  for (const Json& accessor : member(scene.document, "accessors")) check_accessor(scene, accessor);
  for (const Json& mesh : member(scene.document, "meshes")) {
    for (const Json& primitive : mesh.at("primitives").get_ref<const Json::array_t&>()) {
      const std::size_t count = vertex_count(scene, primitive);
      const auto check = [&](const Json& attributes) {
        for (const auto& [name, accessor] : attributes.get_ref<const Json::object_t&>()) {
          const std::size_t own = whole_number(scene.item("accessors", accessor).at("count"));
          if (count > 0 && own != count) fail("a mesh has {} vertices and {} of {}", count, own, one_line(name));
        }
      };
      check(primitive["attributes"]);
      for (const Json& target : member(primitive, "targets")) check(target);
    }
  }
}

/// The images that materials may be shaded with. Throws for a texture that has none in a format that Patina reads.
std::set<std::size_t> images_in_use(Scene& scene, const std::filesystem::path& file) {
  std::set<std::size_t> images;
  const std::vector<bool> used = referenced_items(scene, "textures");
  for (std::size_t i = 0; i < used.size(); ++i) {
    const Json& texture = scene.item("textures", i);
    bool is_readable = false;
    for (const Json* owner : {&texture, &extension(texture, "EXT_texture_webp")}) {
      if (!used[i] || !owner->contains("source")) continue;
      images.insert(whole_number(owner->at("source")));
      is_readable = true;
    }
    for (const auto& [name, other] : member(texture, "extensions").items()) {
      if (!used[i] || is_readable || !other.contains("source")) continue;
      fail("{}: its textures need {}{}, which Patina doesn't read; convert them to PNG, JPEG or WebP", file.string(),
           one_line(name), name == "KHR_texture_basisu" ? " (KTX2)" : "");
    }
  }
  return images;
}

/// Moves the images out of the scene. One that is outside the asset's folder and not in use is left empty.
void take_images(const std::set<std::size_t>& in_use, SourceFile& source, Journal& journal) {
  Scene& scene = source.scene;
  for (std::size_t i = 0; i < member(scene.document, "images").size(); ++i) {
    Json& image = scene.document["images"][i];
    const std::string uri = image.value("uri", "");
    image.erase("uri");
    if (!image.contains("bufferView") && !uri.starts_with("data:")) {
      const auto file = in_use.contains(i) ? std::nullopt : find_side_file(uri, source.path, journal);
      const bool is_read = in_use.contains(i) || (file && source.folder.holds(*file));
      source.textures.push_back(is_read ? read_texture(uri, source.path, source, journal)
                                        : SourceTexture{one_line(std::filesystem::path(uri).filename()), ""});
      if (!image.contains("name")) image["name"] = std::filesystem::path(source.textures.back().name).stem();
      continue;
    }
    std::string bytes =
        image.contains("bufferView") ? scene.views[whole_number(image["bufferView"])] : data_of_uri(uri);
    const std::string_view type = gltf_image_type(bytes);
    const char* format = type.empty() ? "webp" : type == "image/png" ? "png" : "jpg";
    const Json& name = member(image, "name");
    source.textures.push_back(
        {fmt::format("{}.{}", name.is_string() ? name.get<std::string>() : fmt::format("embedded{}", i), format),
         std::move(bytes)});
  }
  std::vector<std::size_t> emptied;
  for (std::size_t i = 0; i < source.textures.size(); ++i) {
    Json& image = scene.document["images"][i];
    if (image.contains("bufferView")) emptied.push_back(whole_number(image["bufferView"]));
    image.erase("bufferView");
  }
  const std::vector<bool> used = referenced_items(scene, "bufferViews");
  for (const std::size_t view : emptied) {
    if (!used[view]) scene.views[view] = std::string();
  }
}

}  // namespace

void read_gltf(std::string_view bytes, SourceFile& source, Journal& journal) {
  Scene& scene = source.scene;
  try {
    scene = parse_gltf(bytes);
    scene.document.erase(converted_key);
    check_extensions(scene, source.path);
    load_views(scene, bytes, source.path, source.folder, journal);
    decompress_meshopt(scene);
    decompress_draco(scene);
    check_scene(scene);
    take_images(images_in_use(scene, source.path), source, journal);
  } catch (const Error& error) {
    if (std::string_view(error.what()).starts_with(source.path.string())) throw;
    fail("can't be read as a mesh ({}); export it again", error.what());
  }
  source.materials = read_gltf_materials(scene, source.textures);
  source.stated_up = UpAxis::y;
  source.stated_metres_per_unit = 1;
}

}  // namespace patina
