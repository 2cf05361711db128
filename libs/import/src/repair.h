#pragma once

#include <span>

#include "patina/core/journal.h"
#include "patina/mesh/mesh.h"

namespace patina {

/// Makes one vertex of those of a part that are alike in every attribute, and drops those that no face uses.
void merge_vertices(Mesh& mesh);

/// Drops the faces whose corners are not finite, those with no area and those that repeat another, and any part that is
/// left empty. Open edges that only rounding has set apart are closed first. `non_finite_faces` are those of the first
/// kind that are gone already.
void drop_bad_faces(Mesh& mesh, std::size_t non_finite_faces, Journal& journal);

/// Moves faces that lie back to back a hair apart, so that each side is a sheet of its own to rays, water and charts.
/// `neighbours` are the welded edges' sole ones. Returns whether any moved, which renumbers the vertices.
bool part_two_sided_faces(Mesh& mesh, std::span<const Triangle> welded, std::span<const std::uint32_t> neighbours);

/// Winds each connected piece one way: that of most of its area, or outward if it is closed or nearly so. A normal that
/// then points into the surface is turned round.
void orient_faces(Mesh& mesh, Journal& journal);

}  // namespace patina
