#include "patina/mesh/topology.h"

#include <numeric>
#include <unordered_map>

#include "patina/mesh/first_equal.h"

namespace patina {
namespace {

template <class T>
void gather_vertices(std::vector<T>& values, const std::vector<std::uint32_t>& origins) {
  if (values.empty()) return;
  std::vector<T> gathered(origins.size());
  parallel_for(origins.size(), [&](std::size_t i) { gathered[i] = values[origins[i]]; });
  values = std::move(gathered);
}

}  // namespace

std::vector<Triangle> welded_triangles(const Mesh& mesh) {
  const std::vector<std::uint32_t> firsts = first_equal(
      mesh.positions.size(), [&](std::size_t i) { return position_hash(mesh.positions[i]); },
      [&](std::size_t a, std::size_t b) { return mesh.positions[a] == mesh.positions[b]; });
  std::vector<Triangle> welded = mesh.triangles;
  parallel_for(welded.size(), [&](std::size_t t) {
    for (std::uint32_t& vertex : welded[t]) vertex = firsts[vertex];
  });
  return welded;
}

std::vector<std::uint32_t> opposite_edges(std::span<const Triangle> triangles, EdgeMatch match) {
  const auto edge_count = static_cast<std::uint32_t>(3 * triangles.size());
  const auto from = [&](std::uint32_t edge) { return vertex_at(triangles, edge); };
  const auto to = [&](std::uint32_t edge) { return vertex_at(triangles, next_corner(edge)); };

  // Edges are put in buckets by their lower vertex, and sorted there by their higher one.
  std::uint32_t vertex_count = 0;
  for (std::uint32_t edge = 0; edge < edge_count; ++edge) vertex_count = std::max(vertex_count, from(edge) + 1);
  std::vector<std::uint32_t> starts(vertex_count + 2);
  for (std::uint32_t edge = 0; edge < edge_count; ++edge) ++starts[std::min(from(edge), to(edge)) + 2];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::pair<std::uint32_t, std::uint32_t>> entries(edge_count);
  for (std::uint32_t edge = 0; edge < edge_count; ++edge) {
    entries[starts[std::min(from(edge), to(edge)) + 1]++] = {std::max(from(edge), to(edge)), edge};
  }

  std::vector<std::uint32_t> opposites(edge_count, no_edge);
  const auto pair_off = [&](std::uint32_t a, std::uint32_t b) {
    opposites[entries[a].second] = entries[b].second;
    opposites[entries[b].second] = entries[a].second;
  };
  parallel_for(vertex_count, [&](std::size_t vertex) {
    const std::uint32_t end = starts[vertex + 1];
    std::sort(entries.begin() + starts[vertex], entries.begin() + end);
    for (std::uint32_t first = starts[vertex], last = first; first < end; first = last) {
      while (last < end && entries[last].first == entries[first].first) ++last;
      if (match == EdgeMatch::sole_neighbour) {
        if (last - first == 2) pair_off(first, first + 1);
        continue;
      }
      for (std::uint32_t out = first, back = first;; ++out, ++back) {
        while (out < last && from(entries[out].second) != vertex) ++out;
        while (back < last && from(entries[back].second) == vertex) ++back;
        if (out == last || back == last) break;
        pair_off(out, back);
      }
    }
  });
  return opposites;
}

std::vector<std::uint32_t> split_vertices(Mesh& mesh, std::span<const std::uint32_t> corner_labels) {
  // Most vertices have one label, so only the others need a search.
  constexpr std::uint32_t unused = ~std::uint32_t{0};
  std::vector<std::uint32_t> first_numbers(mesh.positions.size(), unused);
  std::unordered_map<std::uint64_t, std::uint32_t> other_numbers;
  std::vector<std::uint32_t> origins;
  std::vector<std::uint32_t> labels;
  for (std::uint32_t corner = 0; corner < corner_labels.size(); ++corner) {
    std::uint32_t& vertex = mesh.triangles[corner / 3][corner % 3];
    const std::uint32_t label = corner_labels[corner];
    std::uint32_t* number = &first_numbers[vertex];
    if (*number != unused && labels[*number] != label) {
      number = &other_numbers.try_emplace(std::uint64_t{vertex} << 32 | label, unused).first->second;
    }
    if (*number == unused) {
      *number = origins.size();
      origins.push_back(vertex);
      labels.push_back(label);
    }
    vertex = *number;
  }
  gather_vertices(mesh.positions, origins);
  gather_vertices(mesh.normals, origins);
  gather_vertices(mesh.source_uvs, origins);
  gather_vertices(mesh.map_uvs, origins);
  gather_vertices(mesh.colours, origins);
  gather_vertices(mesh.tangents, origins);
  for (std::vector<V2f>& uvs : mesh.uv_sets) gather_vertices(uvs, origins);
  return labels;
}

}  // namespace patina
