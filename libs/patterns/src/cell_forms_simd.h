// The forms that are made of cells. Highway includes this once for each target, so its guard toggles.
#if defined(PATINA_CELL_FORMS_SIMD_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PATINA_CELL_FORMS_SIMD_H
#undef PATINA_CELL_FORMS_SIMD_H
#else
#define PATINA_CELL_FORMS_SIMD_H
#endif

#include "feature_view_simd.h"

HWY_BEFORE_NAMESPACE();
namespace patina::HWY_NAMESPACE {

/// Each crystal has its own shade, and a face that tilts its own way.
inline Pattern facets(const FeatureView& at) {
  const Floats shown = saturated(floats(1.1F) / at.footprint - floats(0.4F));
  if (!any_positive(shown)) return no_pattern();
  const Cells cells = at.cells();
  const Floats other = across_wall(cells, at.footprint);
  const Vectors own = vector_field(cells.nearest);
  const Vectors shade = mixed(own, vector_field(cells.second), other) * (shown * floats(1.73F));
  const Floats tilt = dot(vector_field(mix_lanes(cells.nearest)), cells.offset) * (floats(1) - other - other);
  return {shade.x * at.density, shade.y, (shade.x * floats(0.5F) + tilt * shown * floats(2)) * at.density};
}

/// Plates with broken outlines. Each has its own strength, and lifts at one edge.
inline Pattern plates(const FeatureView& at) {
  const Floats cover = hn::Min(floats(at.keyed.feature.cover / at.kind.sizes) * at.density, floats(0.6F));
  Pattern pattern = no_pattern();
  Floats footprint = at.footprint;
  if (!any_positive(floats(2.7F) - footprint)) return pattern;
  const Vectors position = at.position();
  for (const Imath::M44f& to_lattice : at.keyed.to_lattices) {
    const Floats shown = saturated(floats(1.1F) / footprint - floats(0.41F));
    if (!any_positive(shown)) break;
    const Cells cells = cells_at<2>(placed(position, to_lattice), at.keyed.key);
    const auto strength = [&](Bits cell) HWY_ATTR {
      return saturated((cover - hn::Abs(field<3>(cell))) * floats(30) + floats(0.5F)) *
             hn::MulAdd(field<0>(cell), floats(0.5F), floats(1));
    };
    const Floats other = across_wall(cells, footprint);
    const Floats own = strength(cells.nearest) * (floats(1) - other) * shown;
    const Floats next = strength(cells.second) * other * shown;
    const Floats value = own + next - cover * shown;
    pattern.value += value;
    pattern.hue += (own * field<1>(cells.nearest) + next * field<1>(cells.second)) * floats(1.73F);
    pattern.height += value + own * dot(vector_field(mix_lanes(cells.nearest)), cells.offset);
    footprint *= floats(at.kind.size_ratio);
  }
  // Where they crowd, their colour shows from afar too.
  pattern.value += (cover * floats(at.kind.sizes) - floats(at.keyed.feature.cover)) *
                   saturated(floats(2.7F) - at.footprint) * floats(0.6F);
  return pattern;
}

/// Close-packed lumps with channels between them, as drops of dew leave.
inline Pattern lumps(const FeatureView& at) {
  const Floats shown = saturated(floats(1.2F) / at.footprint - floats(0.9F));
  if (!any_positive(shown)) return no_pattern();
  const Cells cells = at.cells();
  // This is spread about evenly from 0, in a cell's heart, to 1 on its wall.
  const Floats near = saturated(floats(1) - cells.wall() * floats(1 / 0.55F));
  const Floats outward = near * near * near + at.noise(at.keyed.value) * floats(0.33F);
  const Floats cover = floats(at.keyed.feature.cover);
  const Floats edge = hn::Min(hn::MulAdd(at.footprint, floats(2), floats(0.3F)), floats(0.6F));
  const Floats inside = saturated((cover - outward) / edge + floats(0.5F));
  const Floats strength = hn::Min(at.density, floats(1.3F)) * shown;
  const Floats value = (inside * hn::MulAdd(field<0>(cells.nearest), floats(0.25F), floats(1)) - cover) * strength;
  return {value, inside * field<1>(cells.nearest) * floats(1.73F) * strength,
          value + (floats(0.5F) - outward) * floats(0.5F) * strength};
}

/// The walls of cells, which open here and there and taper away.
inline Pattern net(const FeatureView& at) {
  const Floats shown = saturated(floats(2) - at.footprint * floats(4));
  if (!any_positive(shown)) return no_pattern();
  const Cells cells = at.cells();
  const Floats opening =
      floats(2 * at.keyed.feature.cover) * at.density - floats(1) + at.noise(at.keyed.value) * floats(0.5F);
  const Floats wall = cells.wall_along(unit(turned(at.normal(), at.keyed.to_lattices[0])));
  const Floats crack = on_line(wall, saturated(opening) * floats(at.kind.width), at.footprint) * shown;
  // The plates between them curl up towards their edges.
  const Floats curl = saturated(floats(1) - wall * floats(6)) * saturated(opening) * shown;
  return {crack, floats(0), crack - curl * curl * floats(0.3F)};
}

}  // namespace patina::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
