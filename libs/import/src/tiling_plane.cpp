#include "tiling_plane.h"

#include "classic_material.h"
#include "loose_mesh.h"
#include "patina/core/error.h"
#include "patina/core/files.h"
#include "patina/core/text.h"
#include "patina/mesh/tiling.h"
#include "patina/picture/image_files.h"
#include "patina/picture/texture_set.h"
#include "patina/scene/side_files.h"

namespace patina {
namespace {

constexpr float plane_repeats = static_cast<float>(tiling_plane) / tiling_repeat;
constexpr float guard_repeats = static_cast<float>(tiling_guard) / tiling_repeat;
/// The source's UV at the plane's lower left corner.
const V2f plane_corner_uv(-guard_repeats, 1 + guard_repeats - plane_repeats);

/// Returns the height of its colour texture over its width.
float read_tiling_material(const TextureSet& set, SourceFile& source, Journal& journal) {
  std::vector<std::string> names;
  const auto take = [&](const std::optional<TextureChannel>& map) {
    if (!map) return TextureUse();
    TextureUse use = add_texture({utf8_text(map->file.filename().string()), read_file(map->file, journal)}, source);
    if (!use) fail("{}: the file is empty", map->file.string());
    if (std::ranges::count(names, source.textures[use.texture].name) == 0)
      names.push_back(source.textures[use.texture].name);
    use.channel = map->channel;
    if (map->is_inverted) std::tie(use.gain[use.channel], use.bias[use.channel]) = std::pair(-1.0F, 1.0F);
    return use;
  };
  SourceMaterial material;
  material.name = utf8_text(set.name);
  material.roughness = 0.8F;
  material.base_colour_texture = take(TextureChannel{set.colour});
  material.roughness_texture = take(set.roughness);
  material.metalness_texture = take(set.metalness);
  material.occlusion_texture = take(set.occlusion);
  material.normal_texture = take(set.normal ? TextureChannel{*set.normal, 1, set.is_green_down} : set.height);
  material.normal_texture.channel = 0;
  material.normal_texture.may_be_height = !set.normal && set.height;
  let_textures_replace_factors(material);
  journal.notice("the texture set is " + join(names, ", "));

  // With no mesh, a set whose colour can't be read has nothing to age.
  const SourceTexture& colour = source.textures[material.base_colour_texture.texture];
  const Image image = decode_image(colour.bytes, set.colour.string());
  source.materials.push_back(std::move(material));
  return static_cast<float>(image.height) / static_cast<float>(image.width);
}

}  // namespace

SourceFile read_tiling_plane(const std::filesystem::path& file, const ImportOptions& options, Journal& journal) {
  if (options.scale || options.model_height || options.up != UpAxis::automatic || !options.occluders.empty()) {
    fail_usage(
        "--tile and --tile-as give the size and the pose; leave out --scale, --model-height, --up and --occluder");
  }
  SourceFile source{.path = file, .stated_up = UpAxis::y, .stated_metres_per_unit = 1};
  const float aspect = file.empty() ? 1 : read_tiling_material(find_texture_set(file), source, journal);
  const std::string name = source.materials.empty() ? "tile" : source.materials[0].name;

  // It faces west, which has a middling share of sun. A floor has a fall, so that its water goes one way.
  const float slope = radians(options.tile_pose == TilePose::wall ? 90 : options.tile_pose == TilePose::roof ? 35 : 2);
  const auto width_m = static_cast<float>(options.tile.value_or(Length{1}).metres);
  const V3f along(0, 0, width_m);
  const V3f up = V3f(std::cos(slope), std::sin(slope), 0) * (width_m * aspect);
  LooseMesh plane;
  plane.triangles = {{0, 1, 2}, {0, 2, 3}};
  plane.uv_sets.emplace_back();
  for (const V2f& corner : {V2f(0, 0), V2f(1, 0), V2f(1, 1), V2f(0, 1)}) {
    const V2f uv = plane_corner_uv + corner * plane_repeats;
    plane.uv_sets[0].push_back(uv);
    plane.positions.push_back(along * uv.x + up * uv.y);
    plane.normals.push_back(along.cross(up).normalized());
  }
  const Json primitive = add_primitive(std::move(plane), static_cast<int>(source.materials.size()) - 1, source);
  Scene& scene = source.scene;
  const int mesh = scene.append("meshes", {{"name", name}, {"primitives", Json::array({primitive})}});
  scene.document["scene"] =
      scene.append("scenes", {{"nodes", {scene.append("nodes", {{"name", name}, {"mesh", mesh}})}}});
  mark_as_converted(source);
  return source;
}

void surround_tiling_plane(Mesh& mesh) {
  for (const V2f& uv : mesh.source_uvs) mesh.map_uvs.push_back((uv - plane_corner_uv) / plane_repeats);
  const V3f origin = mesh.positions[0];
  const V3f along = mesh.positions[1] - origin;
  const V3f up = mesh.positions[3] - origin;
  const auto add_quad = [&](const V3f& corner, const V3f& across, const V3f& rise) {
    const auto first = static_cast<std::uint32_t>(mesh.positions.size());
    mesh.positions.insert(mesh.positions.end(), {corner, corner + across, corner + across + rise, corner + rise});
    mesh.triangles.insert(mesh.triangles.end(), {{first, first + 1, first + 2}, {first, first + 2, first + 3}});
  };
  constexpr std::array columns{-0.05F, 0.0F, 1.0F, 1.05F};
  constexpr std::array rows{-0.05F, 0.0F, 1.0F, 1.4F};
  for (std::size_t cell = 0; cell < 9; ++cell) {
    const std::size_t x = cell % 3;
    const std::size_t y = cell / 3;
    if (cell == 4) continue;
    add_quad(origin + along * columns[x] + up * rows[y], along * (columns[x + 1] - columns[x]),
             up * (rows[y + 1] - rows[y]));
  }
  // A model's foot is its lowest point.
  constexpr float ground_m = 2.5F;
  add_quad(origin - V3f(0, ground_m, 0), along / 100, up / 100);

  mesh.parts.push_back({.object = "surround",
                        .material = static_cast<int>(mesh.materials.size()),
                        .occluder = true,
                        .surroundings = true,
                        .spared = true});
  mesh.materials.emplace_back();
  mesh.triangle_parts.resize(mesh.triangles.size(), 1);
  mesh.triangle_origins.resize(mesh.triangles.size());
  mesh.normals.resize(mesh.positions.size(), V3f(mesh.normals[0]));
  mesh.source_uvs.resize(mesh.positions.size(), V2f(0));
  mesh.map_uvs.resize(mesh.positions.size(), V2f(0));
}

}  // namespace patina
