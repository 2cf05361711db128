// Lays one mesh on another by points spread over its parts. The two may have been scaled, turned or recentred
// differently on import, and a level of detail may stand aside, so each way that they could lie is tried.
#include <regex>

#include "part_match.h"
#include "patina/core/parallel.h"
#include "patina/core/text.h"
#include "patina/mesh/measures.h"

namespace patina {
namespace {

constexpr double samples_in_all = 4096;
constexpr double least_samples_a_part = 24;
/// A part that covers less of another only borders on it.
constexpr double least_donor_share = 0.03;

struct PartSample {
  V3f position;
  V3f normal;
};

/// Each stands for the same area.
std::vector<PartSample> spread_samples(const Mesh& mesh, std::span<const std::uint32_t> triangles, double area,
                                       double count) {
  std::vector<PartSample> samples;
  double passed = 0;
  for (const std::uint32_t t : triangles) {
    const V3d own = area_vector(mesh, t);
    passed += own.length() / area * count;
    while (static_cast<double>(samples.size()) + 0.5 < passed) {
      // Roberts's additive sequence, folded into the triangle.
      const auto i = static_cast<double>(samples.size());
      V2f weights(std::fmod(0.3 + 0.7548776662 * i, 1), std::fmod(0.3 + 0.5698402910 * i, 1));
      if (weights.x + weights.y > 1) weights = V2f(1) - weights;
      samples.push_back({interpolate(mesh.positions, mesh.triangles[t], weights), V3f(own.normalized())});
    }
  }
  return samples;
}

/// "rock@2" for "Rock_LOD1@2" and for "Rock_LOD0@2".
std::string without_level(const std::string& object) {
  static const std::regex level("[-_. ]?lod_?[0-9]+");
  return std::regex_replace(lower_case(object), level, "");
}

class PartLayer {
 public:
  PartLayer(const Mesh& source, const MeshTracer& tracer) : source_(source), tracer_(tracer) {}

  PartMatch lay(std::span<const PartSample> samples, const Imath::M44d& to_source) const {
    std::vector<Hit> hits(samples.size());
    parallel_for(
        samples.size(), [&](std::size_t i) { hits[i] = nearest(samples[i], to_source); }, 64);
    std::map<std::uint16_t, double> shares;
    for (const Hit& hit : hits) {
      if (hit) shares[source_.triangle_parts[hit.triangle]] += 1 / static_cast<double>(hits.size());
    }
    PartMatch match{to_source, {}};
    for (const auto& [part, share] : shares) match.donors.push_back({part, share});
    std::ranges::stable_sort(match.donors, std::greater(), &Donor::share);
    while (match.donors.size() > 1 && match.donors.back().share < least_donor_share) match.donors.pop_back();
    const auto far = hits.begin() + std::ssize(hits) * 9 / 10;
    std::ranges::nth_element(hits, far, {}, &Hit::distance);
    match.distance_m = far->distance;
    return match;
  }

 private:
  /// Where two parts touch, the one that faces the same way counts.
  Hit nearest(const PartSample& sample, const Imath::M44d& to_source) const {
    const V3f point(V3d(sample.position) * to_source);
    V3d normal;
    to_source.multDirMatrix(V3d(sample.normal), normal);
    const auto is_asset = [&](std::uint32_t t) { return !source_.parts[source_.triangle_parts[t]].surroundings; };
    const Hit any = tracer_.nearest(point, unlimited, is_asset);
    if (!any) return {.distance = unlimited};
    const Hit alike = tracer_.nearest(point, 2 * any.distance + tracer_.clearance(), [&](std::uint32_t t) {
      return is_asset(t) && area_vector(source_, t).dot(normal) > 0;
    });
    return {alike ? alike.triangle : any.triangle, any.distance};
  }

  const Mesh& source_;
  const MeshTracer& tracer_;
};

}  // namespace

void match_by_place(const Mesh& source, const MeshTracer& tracer, const Mesh& target, const TransferOptions& options,
                    MeshMatch& match, Journal& journal) {
  const PartTriangles triangles = triangles_by_part(target);
  const double whole_area = ageing_area(target);
  std::vector<std::size_t> open_parts;
  std::vector<std::vector<PartSample>> samples(triangles.size());
  std::vector<double> shares(triangles.size());
  for (std::size_t part = 0; part < triangles.size(); ++part) {
    const double area = area_of(target, triangles[part]);
    if (target.parts[part].occluder || match.parts[part].is_twin || !(area > 0)) continue;
    open_parts.push_back(part);
    shares[part] = area / whole_area;
    samples[part] = spread_samples(target, triangles[part], area,
                                   std::ceil(std::max(samples_in_all * shares[part], least_samples_a_part)));
  }
  if (open_parts.empty()) return;

  // A less likely way must be far better, so that rounding doesn't choose.
  const auto is_better = [&](double distance, double than) { return 2 * distance + tracer.clearance() < than; };
  const PartLayer layer(source, tracer);
  double least_distance = INFINITY;
  for (const Imath::M44d& way : match.ways) {
    std::vector<PartMatch> laid;
    double distance = 0;
    for (const std::size_t part : open_parts)
      distance += shares[part] * laid.emplace_back(layer.lay(samples[part], way)).distance_m;
    if (std::isfinite(least_distance) && !is_better(distance, least_distance)) continue;
    least_distance = distance;
    for (std::size_t i = 0; i < laid.size(); ++i) match.parts[open_parts[i]] = std::move(laid[i]);
  }

  std::map<std::string, std::size_t> objects;
  for (std::size_t part = 0; part < source.parts.size(); ++part) {
    if (!source.parts[part].surroundings) objects.try_emplace(without_level(source.parts[part].object), part);
  }
  const double diagonal_m = ageing_bounds(source).size().length();
  const double limit_m = options.max_distance.metres(diagonal_m);
  std::vector<std::size_t> strays;
  double stray_share = 0;
  for (const std::size_t part : open_parts) {
    PartMatch& own = match.parts[part];
    if (const auto namesake = objects.find(without_level(target.parts[part].object)); namesake != objects.end()) {
      const Imath::M44d in_own_frames = target.parts[part].placement.inverse() * Imath::M44d().setScale(own.scale()) *
                                        source.parts[namesake->second].placement;
      if (PartMatch laid = layer.lay(samples[part], in_own_frames); is_better(laid.distance_m, own.distance_m))
        own = std::move(laid);
    }
    if (own.distance_m <= limit_m) continue;
    own.donors.clear();
    strays.push_back(part);
    stray_share += shares[part];
  }
  if (strays.empty()) return;

  const std::size_t largest = std::ranges::max(strays, {}, [&](std::size_t part) { return shares[part]; });
  const double distance_m = match.parts[largest].distance_m;
  const std::string how_far = fmt::format(
      "'{}' is {:.3g} m from the aged mesh, which is {:.3g}% of its diagonal, and --max-distance is {:.3g} m",
      target.parts[largest].object, distance_m, 100 * distance_m / diagonal_m, limit_m);
  if (stray_share > 0.5 && std::ranges::none_of(match.parts, &PartMatch::is_twin)) {
    fail("the meshes don't lie on each other: {}; export both in one place, unit and pose", how_far);
  }
  journal.warn(fmt::format("{}, so it starts new{}", how_far,
                           strays.size() > 1 ? fmt::format(", as do {} more parts", strays.size() - 1) : ""));
}

}  // namespace patina
