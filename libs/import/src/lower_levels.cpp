#include "patina/import/lower_levels.h"

#include <set>

#include "assembly.h"
#include "patina/core/error.h"
#include "patina/core/text.h"
#include "repair.h"
#include "selection.h"

namespace patina {
namespace {

/// MSFT_lod's levels stand in no scene. This puts them in the default one, under names that say what they are.
void show_listed_levels(Scene& scene) {
  if (member(scene.document, "scenes").empty()) return;
  for (std::size_t node = 0; node < member(scene.document, "nodes").size(); ++node) {
    const Json coarser = member(extension(scene.item("nodes", node), "MSFT_lod"), "ids");
    if (coarser.empty()) continue;
    std::string name = scene.item("nodes", node).value("name", fmt::format("node{}", node));
    if (const auto detail = level_of_detail({.names = {name}})) name = detail->model + "LOD";
    name += name.ends_with("LOD") ? "" : "_LOD";
    scene.item("nodes", node)["name"] = name + "0";
    for (std::size_t i = 0; i < coarser.size(); ++i) {
      scene.item("nodes", coarser[i])["name"] = name + std::to_string(i + 1);
      scene.item("scenes", scene.document.value("scene", 0))["nodes"].push_back(coarser[i]);
    }
  }
}

std::map<int, std::vector<Placement>> placements_by_level(const SourceFile& source, const Mesh& mesh) {
  std::map<int, bool> ages_by_node;
  for (const Part& part : mesh.parts) {
    if (!part.surroundings) ages_by_node[part.origin.node] |= !part.occluder;
  }
  Journal unheard;
  const std::vector<Placement> placements = find_placements(source, unheard);
  std::map<std::string, int> aged_levels;
  std::set<std::string> objects;
  for (const Placement& placement : placements) {
    objects.insert(lower_case(placement.names.front()));
    const auto node = ages_by_node.find(placement.node);
    const auto detail = level_of_detail(placement);
    if (detail && node != ages_by_node.end() && node->second) aged_levels[detail->model] = detail->level;
  }

  std::map<int, std::vector<Placement>> levels;
  for (const Placement& placement : placements) {
    const auto detail = level_of_detail(placement);
    if (!detail || ages_by_node.contains(placement.node) || is_hull_among(objects, placement)) continue;
    const auto aged = aged_levels.find(detail->model);
    if (aged != aged_levels.end() && detail->level > aged->second) levels[detail->level].push_back(placement);
  }
  return levels;
}

}  // namespace

std::vector<LowerLevel> lower_levels(const Mesh& mesh, int uv_set) {
  if (!mesh.scene) return {};
  SourceFile source{.path = {}, .scene = Scene(*mesh.scene), .materials = mesh.materials};
  show_listed_levels(source.scene);
  const bool shares_instances = std::ranges::any_of(mesh.parts, [](const Part& part) { return part.shares_with >= 0; });

  std::vector<LowerLevel> levels;
  for (const auto& [level, placements] : placements_by_level(source, mesh)) {
    Mesh own;
    own.materials = mesh.materials;
    own.textures = mesh.textures;
    own.uv_sets.resize(mesh.uv_sets.size());
    own.source_to_model = mesh.source_to_model;
    own.declared_to_source = mesh.declared_to_source;
    own.detail_scale = mesh.detail_scale;
    check_size(source.scene, placements, own);
    append_placements(source.scene, placements, {Role::ageing, mesh.source_to_model, 0, uv_set, shares_instances}, own);

    Journal unheard;
    merge_vertices(own);
    drop_bad_faces(own, 0, unheard);
    if (own.parts.empty()) continue;
    finish_surface(own, unheard);
    levels.push_back({level, std::move(own)});
  }
  return levels;
}

}  // namespace patina
