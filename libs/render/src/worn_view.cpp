#include "worn_view.h"

#include "film_grid.h"

namespace patina {
namespace {

constexpr std::size_t most_added_facets = 800'000;
constexpr std::size_t most_flake_facets = 2'000'000;

}  // namespace

WornView::WornView(const Shot& whole)
    : model_(whole.model),
      camera_(whole.camera),
      pixel_(2.0F / whole.size.width),
      has_ground_(!whole.options.light.no_ground) {
  constexpr float probe_width = 64;
  const FilmGrid probe(whole, probe_width / std::max(whole.size.width, whole.size.height));
  samples_.assign(probe.patches().begin(), probe.patches().end());
  for (std::uint32_t i = 0; i < samples_.size(); ++i)
    samples_[i].footprint_m = pixel_ * camera_.width_at(camera_.depth_of(probe.relief_point(i).position));
}

float WornView::pixel_m(float depth) const {
  return pixel_ * camera_.width_at(depth) + camera_.blur_at(depth) / 4 + 1e-9F;
}

float WornView::pixel_in_ball_m(const V3f& centre, float radius_m) const {
  const float depth = camera_.depth_of(centre);
  const V3f offset = centre - camera_.position;
  const float scale = 1.05F * (camera_.is_parallel ? 1 : depth + radius_m);
  const auto is_within = [&](const V3f& edge) {
    return std::abs(offset.dot(unit(edge))) <= scale * edge.length() + radius_m;
  };
  if (depth < -radius_m || !is_within(camera_.right) || !is_within(camera_.up)) return unlimited;
  return pixel_m(std::max(depth - radius_m / 2, radius_m / 8));
}

bool WornView::is_hidden(const V3f& point, float slack_m) const {
  const V3f back = camera_.is_parallel ? camera_.forward * -camera_.depth_of(point) : camera_.position - point;
  return model_.tracer().occluded({point + unit(back) * slack_m, unit(back), std::max(back.length() - slack_m, 0.0F)});
}

float WornView::relief_strength(const SurfaceShader& shader) const {
  std::vector<PatchShade> shades(samples_.size());
  shader.shade(samples_, shades);
  float lowest = 0;
  float highest = 0;
  for (std::size_t i = 0; i < samples_.size(); ++i) {
    const float per_um = shader.metres_per_um(model_.mesh().triangle_parts[samples_[i].triangle]);
    const float pixels = shades[i].height_um * per_um / samples_[i].footprint_m;
    lowest = std::min(lowest, pixels);
    highest = std::max(highest, pixels);
  }
  return saturate(2 * (highest - lowest - 1.5F));
}

std::optional<WornMesh> WornView::facets(const WornShape& shape) {
  const ViewDetail detail{[this](const V3f& centre, float radius_m) { return pixel_in_ball_m(centre, radius_m); },
                          [this](const V3f& point, float slack_m) { return is_hidden(point, slack_m); }};
  const float strength = relief_strength(shape.shader());
  const WornMesh flakes = flakes_of(shape, detail, most_flake_facets, strength);
  const WornMesh debris = has_ground_ ? debris_of(shape) : WornMesh();
  std::optional<WornMesh> worn;
  if (strength > 0 || shape.sags() || shape.has_snapped()) {
    const auto [cut, is_new] = tessellations_.try_emplace({strength > 0, shape.sags()});
    if (is_new) {
      ViewDetail wanted = strength > 0 ? detail : ViewDetail{[](const V3f&, float) { return unlimited; }};
      if (shape.sags()) wanted.longest_edge_m = sagging_edge_m(model_.mesh());
      cut->second = tessellate(model_.mesh(), wanted, most_added_facets);
    }
    worn = displace(cut->second, shape, strength);
  } else if (!flakes.triangles.empty() || !debris.triangles.empty()) {
    worn = as_facets(model_.mesh());
  }
  if (!worn) return std::nullopt;
  add_facets(*worn, flakes);
  worn = sagged(std::move(*worn), shape);
  add_facets(*worn, debris);
  return sifted(std::move(*worn), shape);
}

}  // namespace patina
