// How a worn surface looks: the rust round its holes and on its inside, its cracks, its bars and its softened carving.
#include "bars.h"
#include "shape_state.h"

namespace patina {
namespace {

/// Artistic. In levels of the pitting from a hole's edge: where the scale is darkest, and where the wall starts to
/// thin.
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

/// Artistic: it is lighter and more orange than the old rust beneath.
void dust_with_young_rust(float share, Shade& shade) {
  const V3f tint = mix(V3f(1), V3f(2.1F, 1.7F, 1.05F), share);
  for (int c = 0; c < 3; ++c) shade.appearance.diffuse[c] = saturate(shade.appearance.diffuse[c] * tint[c]);
}

/// A crack catches the light over about the thickness of its pane, where its face twists the right way.
void show_cracks(const WornShape::State& state, const SurfacePatch& patch, const Walls::Point& point,
                 PatchShade& shade) {
  constexpr float crack_m = 0.0025F;
  const Shards::Shard shard = state.walls.shards.at(point.place);
  const float width_m = std::max(crack_m, patch.footprint_m * state.walls.frames[point.part].scale);
  const float opened = smoothstep(0, 0.15F, 1.15F * state.parts[point.part].structure.cracked - shard.crack_order);
  const Shade glint{appearance_of({.base_colour = V3f(0.5F, 0.56F, 0.53F), .roughness = 0.4F}), {.bare = 0}};
  const float lit = saturate(0.5F + 0.3F * state.walls.pitting.wobble(point.place, 0.09F).x);
  shade.shade = mixed(shade.shade, glint, opened * lit * saturate(1 - shard.crack_m / width_m) * crack_m / width_m);
}

/// Where the face has been lost deeply enough to bare them.
void show_bars(const WornShape::State& state, const SurfacePatch& patch, PatchShade& shade) {
  const Structure& structure = state.part_of(patch.triangle).structure;
  const float bared = smoothstep(0.5F, 1.2F, -1e-6F * shade.height_um / structure.bar_cover_m);
  const std::optional<Walls::Point> point =
      bared > 0 ? state.walls.point_at(patch.triangle, patch.weights) : std::nullopt;
  if (!point) return;
  const Mesh& mesh = state.model.mesh;
  const RestFrame& frame = state.walls.frames[point->part];
  const V3f normal = frame.direction(interpolate(mesh.normals, mesh.triangles[patch.triangle], patch.weights));
  const BarSample bar = bar_under(structure, point->place, normal, frame.down, patch.footprint_m * frame.scale);
  const float mottle = state.walls.pitting_at(point->part, point->place * 6, 6 * patch.footprint_m);
  shade.shade.appearance.diffuse *=
      mix(V3f(1), V3f(0.62F, 0.33F, 0.15F), bared * saturate(bar.stain * (0.75F + 0.3F * mottle)));
  const float proud_um = std::max(1e6F * bar.height_m - shade.height_um, 0.0F);
  const V3f colour = mix(V3f(0.035F, 0.018F, 0.011F), V3f(0.15F, 0.052F, 0.018F), saturate(0.35F + 0.3F * mottle));
  const Shade rust{appearance_of({.base_colour = colour, .roughness = 0.85F}), {.bare = 0}};
  shade.shade = mixed(shade.shade, rust, bar.share * smoothstep(0, 1000, proud_um));
  shade.height_um += bar.share * proud_um;
}

/// The cut-out, and the rusty, thin rim of each hole.
void show_holes(const WornShape::State& state, const SurfacePatch& patch, const Walls::Point& point,
                PatchShade& shade) {
  constexpr float rusty_rim = WornShape::State::rusty_rim;
  const float level = state.level_at(point);
  const float strength = state.strength_at(point, level, patch.footprint_m);
  // The edge is soft, so that a cut-out that is filtered still has a smooth outline.
  shade.source.alpha *= level > -0.99F * Pitting::bound ? smoothstep(-0.2F, 0.2F, strength) : 1;
  if (!state.parts[point.part].is_wall) return;
  const float onset = smoothstep(-Pitting::bound, 1 - Pitting::bound, level);
  // What is left of a patch is the stronger part of it.
  const float spread =
      state.walls.pitting.unresolved_variance(patch.footprint_m * state.walls.frames[point.part].scale);
  const float left = (strength + std::sqrt(square(strength) + 2.5F * spread)) / 2;
  if (left >= rusty_rim || onset == 0) return;
  cover_with_rust(state, patch, point, onset * smoothstep(rusty_rim, rusty_rim / 2, left), shade.shade);
  // Rust is young where the wall sweats through.
  const float sweating = onset * smoothstep(rusty_rim, dark_rim, left) *
                         saturate(0.3F + 0.6F * state.walls.pitting.wobble(point.place, 0.4F).y);
  dust_with_young_rust(sweating, shade.shade);
  shade.shade.appearance.diffuse *=
      1 - 0.6F * onset * smoothstep(dark_rim, 0, left) * smoothstep(-0.9F, -0.3F, strength);
  shade.height_um -=
      onset * smoothstep(thin_rim, 0, left) * std::min(0.1F * state.walls.body.thickness_um(point.site), 500.0F);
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
    if (!ages(mesh, patch.triangle)) continue;
    PatchShade& shade = shades[i];
    if (part.structure.bar_pitch_m > 0) show_bars(state, patch, shade);
    if (part.is_rounded || (part.is_wall && part.greatest_consumption > deepest_sinking)) {
      const SiteBlend sites = state.sites_at(patch.triangle, patch.weights);
      if (sites.sites[0] == no_site) continue;
      const float loss_um = loss_at(state.map, sites);
      if (part.is_wall) {
        shade.height_um += std::max(loss_um - deepest_sinking * state.walls.body.thickness_um(sites.sites[0]), 0.0F);
      } else {
        shade.height_um += loss_um - state.eased_loss_um(patch, loss_um);
        const V3f smooth = interpolate(mesh.normals, mesh.triangles[patch.triangle], patch.weights).normalized();
        shade.source.normal = mix(smooth, shade.source.normal, std::exp(-loss_um / textured_carving_um)).normalized();
      }
    }
    const bool is_cracked = part.structure.cracked > 0;
    const bool is_holed = part.has_holes && state.fate_at(patch.triangle, patch.weights) != State::Fate::sound;
    const auto point = is_cracked || is_holed ? state.walls.point_at(patch.triangle, patch.weights) : std::nullopt;
    if (point && is_cracked) show_cracks(state, patch, *point, shade);
    if (point && is_holed) show_holes(state, patch, *point, shade);
  }
}

void WornShape::turn_inside_out(const SurfacePatch& patch, Shade& shade) const {
  const State& state = *state_;
  const float share = smoothstep(State::first_rusty_consumption, first_hole_consumption,
                                 state.part_of(patch.triangle).greatest_consumption);
  if (share == 0) return;
  const std::optional<Walls::Point> wall = state.walls.point_at(patch.triangle, patch.weights);
  // Both faces of a sheet are outside.
  if (!wall || state.walls.body.kind(wall->site) == BodyKind::sheet) return;
  cover_with_rust(state, patch, *wall, share, shade);
  // No rain washes the loose rust off.
  dust_with_young_rust(share * saturate(0.55F + 0.4F * state.walls.pitting.wobble(wall->place, 0.7F).x), shade);
}

}  // namespace patina
