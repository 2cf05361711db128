#include "patina/core/parallel.h"
#include "patina/shape/worn_mesh.h"
#include "shape_state.h"

namespace patina {
namespace {

using Fate = WornShape::State::Fate;

/// Gone or whole if all the texels round it are, and otherwise lacy.
Fate fate_of(const Facet& facet, const WornShape::State& state) {
  constexpr float most_texels = 2000;
  const Mesh& mesh = state.model.mesh;
  if (facet.has_fallen || !state.part_of(facet.triangle).has_holes) return Fate::whole;
  const std::size_t tile = mesh.triangle_tiles[facet.triangle];
  const V2f size(state.model.surface.layout->tiles[tile].width, state.model.surface.layout->tiles[tile].height);
  Imath::Box2f box;
  for (const V2f& corner : facet.corners)
    box.extendBy(interpolate(mesh.map_uvs, mesh.triangles[facet.triangle], corner) * size);
  const V2f texels = box.size() + V2f(2);
  if (!(texels.x * texels.y < most_texels)) return Fate::lacy;
  std::optional<Fate> fate;
  for (int y = 0; y < static_cast<int>(texels.y); ++y) {
    for (int x = 0; x < static_cast<int>(texels.x); ++x) {
      const Site site = state.model.evaluator.lookup().nearest(tile, (box.min + V2f(x, y)) / size);
      const Fate own = site == no_site ? Fate::whole : std::min(state.fates[site], Fate::whole);
      if (own == Fate::lacy || own != fate.value_or(own)) return Fate::lacy;
      fate = own;
    }
  }
  return fate.value_or(Fate::lacy);
}

}  // namespace

WornMesh sifted(WornMesh worn, const WornShape& shape) {
  std::vector<Fate> fates(worn.facets.size());
  parallel_for(
      fates.size(), [&](std::size_t i) { fates[i] = fate_of(worn.facets[i], shape.state()); }, 256);
  std::size_t kept = 0;
  for (std::size_t i = 0; i < fates.size(); ++i) {
    if (fates[i] == Fate::gone) continue;
    worn.triangles[kept] = worn.triangles[i];
    worn.facets[kept] = worn.facets[i];
    worn.facets[kept++].may_be_holed = fates[i] == Fate::lacy;
  }
  worn.triangles.resize(kept);
  worn.facets.resize(kept);
  return worn;
}

}  // namespace patina
