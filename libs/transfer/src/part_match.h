#pragma once

#include "patina/mesh/measures.h"
#include "patina/trace/triangle_tree.h"
#include "patina/transfer/transfer.h"

// The *source* is the mesh that has the layers, and the *target* the one that gets them.
namespace patina {

/// A part of the source that a part of the target lies on.
struct Donor {
  std::uint16_t part = 0;
  double share = 0;  ///< of the target part's area
};

/// How one of the target's parts lies on the source.
struct PartMatch {
  Imath::M44d to_source;      ///< between the two model spaces: it turns, moves and scales evenly
  std::vector<Donor> donors;  ///< the greatest first; none if the part lies on nothing, and so starts new
  float distance_m = 0;       ///< nine tenths of it are within this of the source, in the source's model space
  bool is_twin = false;       ///< it has the triangles of its donor, in this pose or another
  bool is_bent = false;       ///< it is a twin that `to_source` doesn't lay on its donor

  double scale() const { return scale_of(to_source); }
  bool draws_on(std::uint16_t part) const { return std::ranges::count(donors, part, &Donor::part) > 0; }
};

/// The source's triangle that one of the target's is.
struct TwinTriangle {
  std::uint32_t triangle = no_triangle;
  bool is_turned = false;  ///< its last two corners are swapped
};

struct MeshMatch {
  std::vector<PartMatch> parts;
  std::vector<TwinTriangle> triangles;
  std::vector<Imath::M44d> ways;  ///< in which the whole target may lie on the source, the likeliest first
};

/// Matches the parts that both meshes have, triangle for triangle, and leaves the others with no donor.
MeshMatch match_twins(const Mesh& source, const Mesh& target);

/// Twins go by their order in the files. If the target lies on the source as a whole, then like nodes or faces that lie
/// away from their twins were only listed in another order. This leaves their parts with no donor.
void unmatch_reordered(const Mesh& source, const Mesh& target, MeshMatch& match);

/// Matches the remaining parts by where they lie. `tracer` is the source's. Throws if the meshes lie apart.
void match_by_place(const Mesh& source, const MeshTracer& tracer, const Mesh& target, const TransferOptions& options,
                    MeshMatch& match, Journal& journal);

}  // namespace patina
