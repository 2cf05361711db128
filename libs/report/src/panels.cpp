#include "panels.h"

#include "patina/core/random.h"
#include "patina/picture/image.h"

namespace patina {
namespace {

/// From 0 to a round number, or symmetric about 0. The extreme half per cent is left out, lest it flatten the rest.
ColourScale fit_scale(std::span<const float> values) {
  std::vector<float> sizes(values.size());
  std::ranges::transform(values, sizes.begin(), [](float value) { return std::abs(value); });
  if (sizes.empty()) return {};
  const float largest = std::ranges::max(sizes);
  const auto nearly_largest = sizes.end() - 1 - static_cast<std::ptrdiff_t>(sizes.size() / 200);
  std::ranges::nth_element(sizes, nearly_largest);
  const float reach = *nearly_largest > 0 ? *nearly_largest : largest;
  if (reach == 0) return {};

  const float decade = std::pow(10.0F, std::floor(std::log10(reach)));
  const float high = std::ceil(reach / decade * 2 - 0.01F) * decade / 2;
  return {std::ranges::min(values) < 0 ? -high : 0, high, largest > high * 1.01F};
}

Panel scalar_panel(std::string name, std::string unit, std::span<const float> values) {
  const ColourScale scale = fit_scale(values);
  return {std::move(name), std::move(unit), scale,
          [scale, values](Site site) { return scale.colour((values[site] - scale.low) / (scale.high - scale.low)); }};
}

Panel vector_panel(const SurfaceMap& surface, const std::string& name, const V3f& low, const V3f& high) {
  const V3f size(std::max({high.x - low.x, high.y - low.y, high.z - low.z}));
  return {name, "X, Y and Z as red, green and blue", std::nullopt, [=, xyz = surface.vectors(name)](Site site) {
            return (vector_at(xyz, site) - (low + high) / 2) / size + V3f(0.5F);
          }};
}

V3f part_colour(int part) {
  if (part < 0) return V3f(0.25F);
  return V3f(0.3F) + V3f(random_unit(part, 0), random_unit(part, 1), random_unit(part, 2)) * 0.7F;
}

std::vector<Panel> surface_panels(const SurfaceMap& surface) {
  std::vector<Panel> panels;
  for (const auto& [channel, values] : surface.channels) {
    const std::string name = channel.substr(0, channel.find('.'));
    if (name == "position" || name == "normal") continue;
    if (name == "runoff_part") {
      panels.push_back({name, "coloured as part; grey for none", std::nullopt,
                        [&parts = values](Site site) { return part_colour(static_cast<int>(parts[site])); }});
    } else {
      const char* unit = name == "area" ? "m²" : name == "curvature" ? "1/m" : "";
      panels.push_back(scalar_panel(channel.ends_with(".Y") ? name : channel, unit, values));
    }
  }
  panels.push_back(vector_panel(surface, "position", V3f(surface.header.bounds_min), V3f(surface.header.bounds_max)));
  panels.push_back(vector_panel(surface, "normal", V3f(-1), V3f(1)));
  panels.push_back(
      {"part", "a colour each", std::nullopt, [&](Site site) { return part_colour(surface.parts[site]); }});
  return panels;
}

std::vector<Panel> thickness_panels(const Inspection& map, const ThicknessMap& thickness) {
  std::vector<Panel> panels;
  panels.push_back({"colour", "the stack's reflectance", std::nullopt, [&](Site site) {
                      const V3f rgb =
                          albedo(map.appearance.sites[site], map.appearance.palettes[map.surface.parts[site]]);
                      return V3f(srgb_from_linear(rgb.x), srgb_from_linear(rgb.y), srgb_from_linear(rgb.z));
                    }});
  for (const Layer& layer : thickness.layers) {
    panels.push_back(scalar_panel("thickness_" + layer.name, "µm", layer.thickness_um));
  }
  panels.push_back(scalar_panel("loss", "µm", thickness.loss_um));
  panels.push_back(scalar_panel("polish", "", thickness.polish));
  return panels;
}

}  // namespace

V3f colour_ramp(const std::array<V3f, 5>& stops, float share) {
  const float place = saturate(share) * 4;
  const int stop = std::min(static_cast<int>(place), 3);
  return mix(stops[stop], stops[stop + 1], place - static_cast<float>(stop));
}

V3f ColourScale::colour(float share) const {
  // Lightness rises all along the first, so it reads in grey too.
  static const std::array<V3f, 5> rising{
      {{0.05F, 0.05F, 0.25F}, {0.15F, 0.3F, 0.55F}, {0.15F, 0.58F, 0.55F}, {0.6F, 0.78F, 0.35F}, {1, 0.97F, 0.7F}}};
  static const std::array<V3f, 5> diverging{
      {{0.1F, 0.25F, 0.65F}, {0.5F, 0.65F, 0.88F}, {0.95F, 0.95F, 0.93F}, {0.93F, 0.58F, 0.42F}, {0.65F, 0.1F, 0.1F}}};
  return colour_ramp(low < 0 ? diverging : rising, share);
}

std::vector<Panel> panels_of(const Inspection& map) {
  return map.thickness ? thickness_panels(map, *map.thickness) : surface_panels(map.surface);
}

}  // namespace patina
