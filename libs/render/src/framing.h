#pragma once

#include <span>

#include "camera.h"

// An outline is the points that a picture must hold. The cameras here have unit axes, and their position is ignored.
namespace patina {

std::vector<V3f> ageing_points(const Mesh& mesh);

/// Rings round all that the ageing parts sweep as they turn about the upright through `pivot`.
std::vector<V3f> swept_outline(const Mesh& mesh, const V3f& pivot);

/// Width over height, as the camera sees it from far away.
float outline_aspect(std::span<const V3f> outline, const Camera& camera);

/// The nearest place from which the camera sees all of the outline, centred and with a margin. `spreads` are the
/// tangents of half its angles of view.
V3f framing_position(std::span<const V3f> outline, const Camera& camera, const V2f& spreads);

}  // namespace patina
