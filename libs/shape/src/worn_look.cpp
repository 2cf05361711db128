// How a worn surface looks: the rust round its holes and on its inside, and its softened carving.
#include "shape_state.h"

namespace patina {
namespace {

/// Artistic. In levels of the pitting from a hole's edge: where no coat can be left, where the scale is darkest, and
/// where the wall starts to thin.
constexpr float rusty_rim = 1.1F;
constexpr float dark_rim = 0.7F;
constexpr float thin_rim = 0.3F;

/// A normal texture's carving is about this deep, so such a loss takes most of it.
constexpr float textured_carving_um = 4000;

/// Each face of a plate sinks by no more than this share of it, so that the two don't cross.
constexpr float deepest_sinking = 0.4F;

Shade mixed(const Shade& first, const Shade& second, float t) {
  const Appearance& a = first.appearance;
  const Appearance& b = second.appearance;
  Shade shade{{mix(a.diffuse, b.diffuse, t), mix(a.facing, b.facing, t), mix(a.oblique, b.oblique, t),
               mix(a.grazing, b.grazing, t), mix(a.roughness, b.roughness, t), mix(a.translucent, b.translucent, t)},
              {first.finish.film_nm, first.finish.film_share * (1 - t), mix(first.finish.sheen, second.finish.sheen, t),
               mix(first.finish.bare, second.finish.bare, t)}};
  for (std::size_t i = 0; i < palette_size; ++i) shade.appearance.lobes[i] = mix(a.lobes[i], b.lobes[i], t);
  return shade;
}

/// Puts the part's rust over a share of a patch. What looks like that rust already keeps its own detail.
void cover_with_rust(const WornShape::State& state, const SurfacePatch& patch, const Walls::Point& point, float share,
                     Shade& shade) {
  const WornShape::State::WornPart& part = state.part_of(patch.triangle);
  Shade rust = part.rust;
  const V3f own = shade.appearance.diffuse + shade.appearance.facing;
  const V3f mean = rust.appearance.diffuse + rust.appearance.facing;
  const float unlike = smoothstep(0.25F, 0.6F, (own - mean).length() / (own.length() + mean.length() + 1e-6F));
  const float mottle = state.walls.pitting_at(point.part, point.place * 3.7F, 3.7F * patch.footprint_m);
  const V3f tint(std::exp(-0.22F * mottle), std::exp(-0.19F * mottle), std::exp(-0.12F * mottle));
  for (int c = 0; c < 3; ++c) rust.appearance.diffuse[c] = saturate(rust.appearance.diffuse[c] * tint[c]);
  shade = mixed(shade, rust, share * mix(0.1F, 1.0F, unlike));
}

}  // namespace

void WornShape::State::find_rust() {
  constexpr std::size_t most_samples = 30'000;
  const auto is_rusty = [](const WornPart& part) { return part.greatest_consumption > first_rusty_consumption; };
  if (std::ranges::none_of(parts, is_rusty)) return;
  const SurfaceMap& surface = model.surface;
  std::vector<Site> sites;
  std::vector<std::size_t> counts(parts.size());
  const std::size_t stride = surface.site_count() / most_samples | 1U;
  for (Site site = 0; site < surface.site_count(); ++site) {
    if (is_rusty(parts[surface.parts[site]]) && counts[surface.parts[site]]++ % stride == 0) sites.push_back(site);
  }
  std::vector<Shade> shades(sites.size());
  shader.shade_sites(sites, [&](std::size_t i, const Shade& shade) { shades[i] = shade; });
  std::vector<float> sums(parts.size());
  for (std::size_t i = 0; i < sites.size(); ++i) {
    const std::size_t part = surface.parts[sites[i]];
    const float eaten = std::min(walls.body.consumption(sites[i], map.loss_um), 1.0F);
    const float weight = square(square(eaten * (1.01F - shades[i].finish.bare))) + 1e-20F;
    sums[part] += weight;
    parts[part].rust = mixed(parts[part].rust, shades[i], weight / sums[part]);
  }
}

void WornShape::wear(std::span<const SurfacePatch> patches, std::span<PatchShade> shades) const {
  const State& state = *state_;
  const Mesh& mesh = state.model.mesh;
  for (std::size_t i = 0; i < patches.size(); ++i) {
    const SurfacePatch& patch = patches[i];
    const State::WornPart& part = state.part_of(patch.triangle);
    if (!part.has_holes && !part.is_rounded) continue;
    const SiteBlend sites = state.sites_at(patch.triangle, patch.weights);
    if (sites.sites[0] == no_site) continue;
    PatchShade& shade = shades[i];
    const float loss_um = loss_at(state.map, sites);
    if (part.is_rounded) {
      const V3f smooth = interpolate(mesh.normals, mesh.triangles[patch.triangle], patch.weights).normalized();
      shade.source.normal = mix(smooth, shade.source.normal, std::exp(-loss_um / textured_carving_um)).normalized();
    }
    if (!part.has_holes) continue;

    const std::optional<Walls::Point> wall = state.walls.point_at(patch.triangle, patch.weights);
    if (!wall) continue;
    const float level = state.level_at(*wall);
    const float strength = state.walls.pitting_at(wall->part, wall->place, patch.footprint_m) - level;
    // The edge is soft, so that a cut-out that is filtered still has a smooth outline.
    shade.source.alpha *= level > -0.99F * Pitting::bound ? smoothstep(-0.2F, 0.2F, strength) : 1;
    if (!part.is_wall) continue;
    const float had_um = std::min(state.walls.body.thickness_um(wall->site), 1e6F);
    shade.height_um += std::max(loss_um - deepest_sinking * had_um, 0.0F);
    const float onset = smoothstep(-Pitting::bound, 1 - Pitting::bound, level);
    // What is left of a patch is the stronger part of it.
    const float spread =
        state.walls.pitting.unresolved_variance(patch.footprint_m * state.walls.frames[wall->part].scale);
    const float left = (strength + std::sqrt(square(strength) + 2.5F * spread)) / 2;
    if (left >= rusty_rim || onset == 0) continue;
    cover_with_rust(state, patch, *wall, onset * smoothstep(rusty_rim, rusty_rim / 2, left), shade.shade);
    shade.shade.appearance.diffuse *= 1 - 0.6F * onset * smoothstep(dark_rim, 0, left);
    shade.height_um -= onset * smoothstep(thin_rim, 0, left) * std::min(0.1F * had_um, 500.0F);
  }
}

void WornShape::turn_inside_out(const SurfacePatch& patch, Shade& shade) const {
  const State& state = *state_;
  const float share = smoothstep(State::first_rusty_consumption, first_hole_consumption,
                                 state.part_of(patch.triangle).greatest_consumption);
  if (share == 0) return;
  const std::optional<Walls::Point> wall = state.walls.point_at(patch.triangle, patch.weights);
  // Both faces of a sheet are outside.
  if (wall && state.walls.body.kind(wall->site) != BodyKind::sheet) cover_with_rust(state, patch, *wall, share, shade);
}

}  // namespace patina
