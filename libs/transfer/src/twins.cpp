// Tells the same mesh in another pose by its triangles, which keep their order and their shapes.
#include <Imath/ImathMatrixAlgo.h>

#include <numeric>
#include <unordered_map>

#include "part_match.h"
#include "patina/mesh/measures.h"

namespace patina {
namespace {

/// A part is a twin if this share of its triangles have sides within a twentieth of their twins'. Joints stretch the
/// rest.
constexpr double least_unstretched_share = 0.8;
constexpr float side_tolerance = 0.05F;

struct TwinPair {
  std::uint32_t own;
  TwinTriangle twin;
};

/// By their numbers in the source's file, since repair may have dropped or turned others in another pose.
std::vector<TwinPair> pair_triangles(const Mesh& source, std::span<const std::uint32_t> theirs, const Mesh& target,
                                     std::span<const std::uint32_t> own) {
  const bool has_origins = !source.triangle_origins.empty() && !target.triangle_origins.empty();
  const auto origin = [&](const Mesh& mesh, std::span<const std::uint32_t> triangles, std::uint32_t i) {
    return has_origins ? mesh.triangle_origins[triangles[i]] : 2 * i;
  };
  std::unordered_map<std::uint32_t, std::uint32_t> by_number(theirs.size());
  for (std::uint32_t i = 0; i < theirs.size(); ++i) by_number.emplace(origin(source, theirs, i) / 2, i);
  std::vector<TwinPair> pairs;
  for (std::uint32_t i = 0; i < own.size(); ++i) {
    const auto found = by_number.find(origin(target, own, i) / 2);
    if (found == by_number.end()) continue;
    pairs.push_back({own[i], {theirs[found->second], origin(source, theirs, found->second) != origin(target, own, i)}});
  }
  return pairs;
}

/// Three in a row for each pair of triangles.
struct PairedCorners {
  std::vector<V3f> own;
  std::vector<V3f> theirs;

  PairedCorners(const Mesh& source, const Mesh& target, std::span<const TwinPair> pairs) {
    for (const auto& [triangle, twin] : pairs) {
      Triangle corners = source.triangles[twin.triangle];
      if (twin.is_turned) std::swap(corners[1], corners[2]);
      for (const std::uint32_t vertex : corners) theirs.push_back(source.positions[vertex]);
      for (const std::uint32_t vertex : target.triangles[triangle]) own.push_back(target.positions[vertex]);
    }
  }

  static float side(const std::vector<V3f>& corners, std::size_t i) {
    return (corners[i] - corners[i % 3 == 2 ? i - 2 : i + 1]).length();
  }

  /// The median, by which the target's lengths become the source's.
  float scale() const {
    std::vector<float> ratios(own.size());
    for (std::size_t i = 0; i < own.size(); ++i) ratios[i] = side(theirs, i) / (side(own, i) + 1e-30F);
    std::ranges::nth_element(ratios, ratios.begin() + std::ssize(ratios) / 2);
    return ratios[ratios.size() / 2];
  }

  std::size_t unstretched_triangles(float by) const {
    const auto fits = [&](std::size_t i) {
      return std::abs(side(own, i) * by - side(theirs, i)) <= side_tolerance * side(theirs, i);
    };
    std::size_t count = 0;
    for (std::size_t i = 0; i < own.size(); i += 3) count += fits(i) && fits(i + 1) && fits(i + 2) ? 1 : 0;
    return count;
  }

  /// Whether corners that meet in the source still do. A bend keeps that, and a shuffle of like faces doesn't.
  bool hold_together() const {
    std::vector<std::uint32_t> order(own.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::uint32_t i) { return std::tuple(theirs[i].x, theirs[i].y, theirs[i].z); });
    double meetings = 0;
    double kept = 0;
    for (std::size_t i = 1; i < order.size(); ++i) {
      if (theirs[order[i]] != theirs[order[i - 1]]) continue;
      ++meetings;
      if ((own[order[i]] - own[order[i - 1]]).length() <= side_tolerance * side(own, order[i])) ++kept;
    }
    return kept >= least_unstretched_share * meetings;
  }

  /// The root mean square, over the source's diagonal.
  double misfit(const Imath::M44d& to_source) const {
    Imath::Box3f bounds;
    double sum = 0;
    for (std::size_t i = 0; i < own.size(); ++i) {
      bounds.extendBy(theirs[i]);
      sum += (V3d(own[i]) * to_source - V3d(theirs[i])).length2();
    }
    return std::sqrt(sum / static_cast<double>(own.size())) / bounds.size().length();
  }
};

bool is_of_asset(const Part& part) {
  return !part.surroundings;
}

/// As their files have them, as those declare them, and as they were baked. The likeliest is first.
std::vector<Imath::M44d> ways_to_lie(const Mesh& source, const Mesh& target) {
  const Imath::M44d to_file = target.source_to_model.inverse();
  std::vector<Imath::M44d> ways{to_file * source.source_to_model};
  for (const Imath::M44d& way :
       {to_file * target.declared_to_source.inverse() * source.declared_to_source * source.source_to_model,
        Imath::M44d()}) {
    if (std::ranges::none_of(ways, [&](const Imath::M44d& known) { return known.equalWithAbsError(way, 1e-9); }))
      ways.push_back(way);
  }
  return ways;
}

}  // namespace

MeshMatch match_twins(const Mesh& source, const Mesh& target) {
  const PartTriangles theirs = triangles_by_part(source);
  const PartTriangles own = triangles_by_part(target);
  const auto name_of = [](const Mesh& mesh, std::size_t part) {
    return std::pair(mesh.parts[part].object, mesh.materials[mesh.parts[part].material].name);
  };
  std::map<std::pair<std::string, std::string>, std::size_t> namesakes;
  for (std::size_t part = 0; part < theirs.size(); ++part) {
    if (is_of_asset(source.parts[part])) namesakes.try_emplace(name_of(source, part), part);
  }
  // An object with no name takes its file's, and an exporter may rename them all.
  const bool has_same_count =
      std::ranges::count_if(source.parts, is_of_asset) == std::ranges::count_if(target.parts, is_of_asset);

  MeshMatch match{std::vector<PartMatch>(own.size()), std::vector<TwinTriangle>(target.triangles.size()),
                  ways_to_lie(source, target)};
  for (std::size_t part = 0; part < own.size(); ++part) {
    const auto namesake = namesakes.find(name_of(target, part));
    if (target.parts[part].occluder || (namesake == namesakes.end() && !has_same_count)) continue;
    const std::size_t donor = namesake == namesakes.end() ? part : namesake->second;
    const auto most = static_cast<double>(std::max(own[part].size(), theirs[donor].size()));
    if (static_cast<double>(std::min(own[part].size(), theirs[donor].size())) < 0.98 * most) continue;

    const std::vector<TwinPair> pairs = pair_triangles(source, theirs[donor], target, own[part]);
    if (pairs.empty()) continue;
    const PairedCorners corners(source, target, pairs);
    if (static_cast<double>(corners.unstretched_triangles(corners.scale())) < least_unstretched_share * most) continue;

    const Imath::M44d fit = corners.own == corners.theirs
                                ? Imath::M44d()
                                : Imath::procrustesRotationAndTranslation(corners.own.data(), corners.theirs.data(),
                                                                          corners.own.size(), true);
    const bool is_bent = corners.misfit(fit) > 1e-3;
    if (is_bent && !corners.hold_together()) continue;
    match.parts[part] = {fit, {{static_cast<std::uint16_t>(donor), 1}}, 0, true, is_bent};
    for (const auto& [triangle, twin] : pairs) match.triangles[triangle] = twin;
  }
  // The whole may have moved as its most detailed part has.
  std::optional<std::size_t> leader;
  for (std::size_t part = 0; part < own.size(); ++part) {
    const PartMatch& found = match.parts[part];
    if (found.is_twin && !found.is_bent && (!leader || own[part].size() > own[*leader].size())) leader = part;
  }
  if (leader) match.ways.push_back(match.parts[*leader].to_source);
  return match;
}

}  // namespace patina
