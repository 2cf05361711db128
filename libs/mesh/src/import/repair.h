#pragma once

#include "patina/core/journal.h"
#include "patina/mesh/mesh.h"

namespace patina {

/// Makes one vertex of those of a part that are alike in every attribute, and drops those that no face uses.
void merge_vertices(Mesh& mesh);

/// Drops the faces whose corners are not finite, those with no area and those that repeat another, and any part that is
/// left empty. Open edges that only rounding has set apart are closed first.
void drop_bad_faces(Mesh& mesh, Journal& journal);

/// Winds each connected piece one way: that of most of its area, or outward if it is closed or nearly so. A normal that
/// then points into the surface is turned round.
void orient_faces(Mesh& mesh, Journal& journal);

}  // namespace patina
