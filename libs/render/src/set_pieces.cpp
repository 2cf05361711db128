#include "set_pieces.h"

#include <set>

#include "patina/core/text.h"

namespace patina {
namespace {

void assign_role(const Mesh& mesh, const std::vector<std::string>& globs, const char* flag, PartRole role,
                 std::vector<PartRole>& roles) {
  for (const std::string& glob : globs) {
    bool matches = false;
    std::set<std::string> names;
    for (std::size_t part = 0; part < roles.size(); ++part) {
      const std::string& object = mesh.parts[part].object;
      const std::string& material = mesh.materials[mesh.parts[part].material].name;
      names.insert({object, material});
      if (!matches_glob(glob, object) && !matches_glob(glob, material)) continue;
      if (roles[part] != PartRole::model && roles[part] != role)
        fail_usage("'{}' is named by both --holdout and --shadow-catcher; leave it out of one", object);
      roles[part] = role;
      matches = true;
    }
    names.erase("");
    if (!matches) {
      fail_usage("--{}: {}. A mesh from another file comes in with the bake's --occluder", flag,
                 unknown_name("part", glob, {names.begin(), names.end()}));
    }
  }
}

}  // namespace

SetPieces::SetPieces(const Mesh& mesh, const LightOptions& light, float clearance) : roles_(mesh.parts.size()) {
  if (light.holdouts.empty() && light.shadow_catchers.empty()) return;
  assign_role(mesh, light.holdouts, "holdout", PartRole::holdout, roles_);
  assign_role(mesh, light.shadow_catchers, "shadow-catcher", PartRole::shadow_catcher, roles_);
  std::vector<std::uint32_t> numbers;
  std::vector<Triangle> triangles;
  for (std::uint32_t t = 0; t < mesh.triangles.size(); ++t) {
    if (roles_[mesh.triangle_parts[t]] == PartRole::model) continue;
    numbers.push_back(t);
    triangles.push_back(mesh.triangles[t]);
  }
  HoleTest is_hole = cut_outs_of(mesh);
  if (is_hole) {
    is_hole = [numbers, is_cut_out = is_hole](std::uint32_t triangle, const V2f& weights) {
      return is_cut_out(numbers[triangle], weights);
    };
  }
  tracer_.emplace(mesh.positions, triangles, clearance, std::move(is_hole));
}

}  // namespace patina
