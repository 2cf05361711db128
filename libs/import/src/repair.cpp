#include "repair.h"

#include <fmt/core.h>

#include <unordered_map>

#include "patina/mesh/first_equal.h"
#include "patina/mesh/measures.h"
#include "patina/mesh/topology.h"

namespace patina {
namespace {

// As shares of the model's diagonal. A crack is what printing six decimals, or a float's rounding, can open.
constexpr double crack_width = 2e-6;
constexpr double least_face_width = 1e-9;

/// Keeps the triangles for which `is_bad` is false, and returns how many it dropped.
template <class IsBad>
std::size_t drop_triangles(Mesh& mesh, const IsBad& is_bad) {
  std::vector<char> bad(mesh.triangles.size());
  parallel_for(bad.size(), [&](std::size_t t) { bad[t] = is_bad(t); });
  std::size_t kept = 0;
  for (std::size_t t = 0; t < bad.size(); ++t) {
    if (bad[t] != 0) continue;
    mesh.triangles[kept] = mesh.triangles[t];
    mesh.triangle_origins[kept] = mesh.triangle_origins[t];
    mesh.triangle_parts[kept++] = mesh.triangle_parts[t];
  }
  mesh.triangles.resize(kept);
  mesh.triangle_parts.resize(kept);
  mesh.triangle_origins.resize(kept);
  return bad.size() - kept;
}

void close_cracks(Mesh& mesh, double width) {
  const std::vector<Triangle> welded = welded_triangles(mesh);
  const std::vector<std::uint32_t> opposites = opposite_edges(welded);
  std::vector<char> is_open(mesh.positions.size());
  for (std::uint32_t edge = 0; edge < opposites.size(); ++edge) {
    if (opposites[edge] == no_edge && ages(mesh, edge / 3)) is_open[vertex_at(welded, edge)] = 1;
  }

  // An anchor is entered in each cell that its reach touches. The cells are wide, so that is mostly one.
  const double cell = 16 * width;
  std::unordered_multimap<std::uint32_t, V3f> anchors;
  const auto cell_of = [&](const V3f& point, double shift) {
    const V3d scaled = (V3d(point) + V3d(shift)) / cell + V3d(0.5);
    return Imath::V3i(std::floor(scaled.x), std::floor(scaled.y), std::floor(scaled.z));
  };
  for (std::size_t vertex = 0; vertex < is_open.size(); ++vertex) {
    if (is_open[vertex] == 0) continue;
    V3f& position = mesh.positions[vertex];
    const Imath::V3i low = cell_of(position, -width);
    const Imath::V3i high = cell_of(position, width);
    const Imath::V3i home = cell_of(position, 0);
    const auto [first, last] = anchors.equal_range(random_bits(home.x, home.y, home.z));
    const auto anchor =
        std::find_if(first, last, [&](const auto& entry) { return (entry.second - position).length() <= width; });
    if (anchor != last) {
      position = anchor->second;
      continue;
    }
    for (int x = low.x; x <= high.x; ++x) {
      for (int y = low.y; y <= high.y; ++y) {
        for (int z = low.z; z <= high.z; ++z) anchors.emplace(random_bits(x, y, z), position);
      }
    }
  }
  for (std::uint32_t corner = 0; corner < opposites.size(); ++corner) {
    mesh.positions[vertex_at(mesh.triangles, corner)] = mesh.positions[vertex_at(welded, corner)];
  }
}

/// Another part's face may move away, or be a decal.
std::size_t drop_doubled_faces(Mesh& mesh) {
  std::vector<Triangle> faces = welded_triangles(mesh);
  for (Triangle& face : faces) std::rotate(face.begin(), std::min_element(face.begin(), face.end()), face.end());
  const std::vector<std::uint32_t> firsts = first_equal(
      faces.size(),
      [&](std::size_t t) { return random_bits(faces[t][0], faces[t][1], faces[t][2] + mesh.triangle_parts[t]); },
      [&](std::size_t a, std::size_t b) {
        return faces[a] == faces[b] && mesh.triangle_parts[a] == mesh.triangle_parts[b];
      });
  return drop_triangles(mesh, [&](std::size_t t) { return firsts[t] != t; });
}

void drop_empty_parts(Mesh& mesh) {
  std::vector<Part> parts;
  std::vector<int> numbers(mesh.parts.size(), -1);
  for (std::uint16_t& part : mesh.triangle_parts) {
    if (numbers[part] < 0) {
      numbers[part] = static_cast<int>(parts.size());
      parts.push_back(mesh.parts[part]);
    }
    part = numbers[part];
  }
  for (Part& part : parts) part.shares_with = part.shares_with < 0 ? -1 : numbers[part.shares_with];
  mesh.parts = std::move(parts);
}

}  // namespace

void merge_vertices(Mesh& mesh) {
  const auto same = [](const auto& values, std::size_t a, std::size_t b) {
    return values.empty() || values[a] == values[b];
  };
  const std::vector<std::uint32_t> firsts = first_equal(
      mesh.positions.size(), [&](std::size_t i) { return position_hash(mesh.positions[i]); },
      [&](std::size_t a, std::size_t b) {
        return same(mesh.positions, a, b) && same(mesh.normals, a, b) && same(mesh.source_uvs, a, b) &&
               same(mesh.map_uvs, a, b) && same(mesh.colours, a, b) && same(mesh.tangents, a, b) &&
               std::ranges::all_of(mesh.uv_sets, [&](const auto& uvs) { return same(uvs, a, b); });
      });
  std::vector<std::uint32_t> corner_parts(3 * mesh.triangles.size());
  parallel_for(corner_parts.size(), [&](std::size_t corner) {
    std::uint32_t& vertex = mesh.triangles[corner / 3][corner % 3];
    vertex = firsts[vertex];
    corner_parts[corner] = mesh.triangle_parts[corner / 3];
  });
  split_vertices(mesh, corner_parts);
}

void drop_bad_faces(Mesh& mesh, std::size_t non_finite_faces, Journal& journal) {
  const auto tell = [&](std::size_t count, std::string_view fault) {
    if (count > 0) journal.notice(fmt::format("dropped {} face{} {}", count, count == 1 ? "" : "s", fault));
  };
  const auto is_not_finite = [&](std::size_t t) {
    const auto& [a, b, c] = mesh.triangles[t];
    return !std::isfinite(mesh.positions[a].length2() + mesh.positions[b].length2() + mesh.positions[c].length2());
  };
  if (const std::size_t count = non_finite_faces + drop_triangles(mesh, is_not_finite); count > 0) {
    journal.warn(fmt::format("dropped {} face{} with NaN or infinite positions", count, count == 1 ? "" : "s"));
  }

  const double diagonal = ageing_bounds(mesh).size().length();
  if (diagonal > 0) close_cracks(mesh, crack_width * diagonal);
  const auto has_no_area = [&](std::size_t t) {
    const auto& [a, b, c] = mesh.triangles[t];
    const V3f& origin = mesh.positions[a];
    const double length = std::max((mesh.positions[b] - origin).length(), (mesh.positions[c] - origin).length());
    return area_vector(mesh, t).length() <= least_face_width * diagonal * length;
  };
  tell(drop_triangles(mesh, has_no_area), "with no area");
  tell(drop_doubled_faces(mesh), "lying doubled on another");
  drop_empty_parts(mesh);
}

}  // namespace patina
