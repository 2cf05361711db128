#pragma once

#include "patina/scene/pose.h"

namespace patina {

/// Where the map's UVs go among a primitive's sets.
enum class MapUvs {
  shared,  ///< on a set of its own that is the same, or else after the last. Our textures replace its own
  beside,  ///< after the last, and never first. Its own material stays
  first    ///< before its own. Our textures replace its own
};

/// The triangles of one of the source's primitives that lie on one tile.
struct Piece {
  std::size_t part = 0;
  std::size_t tile = 0;
  std::vector<std::uint32_t> triangles{};  ///< the mesh's
  std::vector<Triangle> corners{};         ///< for each of those, the primitive's vertices
};

/// What the primitive of a piece is made from.
struct PieceSource {
  const Mesh& mesh;
  const std::vector<V4f>& map_tangents;
  int node;
  const Json& primitive;
  const VertexMatrices& to_model;
};

struct MappedPrimitive {
  Json primitive;
  int uv_set = 0;                              ///< that the map lies on
  bool has_new_frame = false;                  ///< its tangents are not those that the source's textures were made for
  std::vector<std::uint32_t> mesh_vertices{};  ///< for each of its own
};

/// Adds a set of vertex colours after those that it has, from a value for each of the mesh's vertices. Returns its
/// name.
std::string add_vertex_colours(Scene& scene, MappedPrimitive& mapped, const std::map<std::uint32_t, V4f>& colours);

/// The source's primitive, cut down to the piece and with the map's UVs and tangents. Its vertices are split where the
/// mesh's are, and keep all their attributes and morph targets. `offset` is added to the UVs.
MappedPrimitive map_primitive(Scene& scene, const PieceSource& source, const Piece& piece, MapUvs place,
                              const V2f& offset);

}  // namespace patina
