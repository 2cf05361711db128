#include "part_match.h"

namespace patina {
namespace {

constexpr std::size_t most_probes_a_part = 64;
/// So many faces don't fall into an order that is one rigid motion by chance: such a part has really been turned.
constexpr std::size_t least_telling_triangles = 8;

/// Exporters number their nodes in the order that they write them, so numbers don't tell one object from another.
std::string without_numbers(std::string name) {
  std::erase_if(name,
                [](char letter) { return std::string_view("0123456789@._- ").find(letter) != std::string::npos; });
  return name;
}

/// The target, laid on the source in one way.
struct Overlay {
  const Mesh& source;
  const Mesh& target;
  const MeshMatch& match;
  Imath::M44d way;
  float tolerance_m;

  V3f place(const V3f& point) const { return V3f(V3d(point) * way); }

  bool has_corner(std::uint32_t source_triangle, const V3f& point) const {
    return std::ranges::any_of(source.triangles[source_triangle], [&](std::uint32_t vertex) {
      return (source.positions[vertex] - point).length() <= tolerance_m;
    });
  }

  bool lie_on_their_twins(std::span<const std::uint32_t> triangles) const {
    return std::ranges::all_of(triangles, [&](std::uint32_t t) {
      const std::uint32_t twin = match.triangles[t].triangle;
      return twin == no_triangle || std::ranges::all_of(target.triangles[t], [&](std::uint32_t vertex) {
               return has_corner(twin, place(target.positions[vertex]));
             });
    });
  }

  /// A part of the source that the triangles lie on, corner for corner.
  std::optional<std::size_t> part_under(std::span<const std::uint32_t> triangles, const TriangleTree& tree) const {
    const auto is_asset = [&](std::uint32_t t) { return !source.parts[source.triangle_parts[t]].surroundings; };
    Hit middle;
    for (std::size_t i = 0; i < triangles.size(); i += triangles.size() / most_probes_a_part + 1) {
      const Triangle& corners = target.triangles[triangles[i]];
      middle = tree.nearest(place(interpolate(target.positions, corners, V2f(1.0F / 3))), tolerance_m, is_asset);
      const V3f corner = place(target.positions[corners[0]]);
      if (!middle ||
          !tree.nearest(corner, tolerance_m, [&](std::uint32_t t) { return is_asset(t) && has_corner(t, corner); }))
        return std::nullopt;
    }
    return source.triangle_parts[middle.triangle];
  }

  /// Whether a twin that lies on this part of the source, and away from its donor, has been moved there.
  bool has_moved(std::size_t part, std::size_t under, std::size_t triangle_count) const {
    const std::size_t donor = match.parts[part].donors[0].part;
    if (under == donor) return !match.parts[part].is_bent && triangle_count >= least_telling_triangles;
    const std::string& name = target.parts[part].object;
    return name == source.parts[donor].object && without_numbers(name) != without_numbers(source.parts[under].object);
  }
};

}  // namespace

void unmatch_reordered(const Mesh& source, const Mesh& target, MeshMatch& match) {
  const PartTriangles triangles = triangles_by_part(target);
  const float tolerance_m = 1e-4F * ageing_bounds(source).size().length();
  std::optional<TriangleTree> tree;
  for (const Imath::M44d& way : match.ways) {
    const Overlay overlay{source, target, match, way, tolerance_m};
    std::vector<std::size_t> reordered;
    bool coincides = true;
    for (std::size_t part = 0; part < triangles.size() && coincides; ++part) {
      if (overlay.lie_on_their_twins(triangles[part])) continue;
      if (!tree) tree.emplace(source);
      const std::optional<std::size_t> under = overlay.part_under(triangles[part], *tree);
      coincides = under.has_value();
      if (under && !overlay.has_moved(part, *under, triangles[part].size())) reordered.push_back(part);
    }
    if (!coincides) continue;
    for (const std::size_t part : reordered) {
      match.parts[part] = {};
      for (const std::uint32_t t : triangles[part]) match.triangles[t] = {};
    }
    return;
  }
}

}  // namespace patina
