#pragma once

#include <optional>

#include "patina/atlas/rasterise.h"
#include "patina/trace/tracer.h"

namespace patina {

/// The sine of a slope too slight to turn water.
inline constexpr float least_slope = 0.004F;

inline bool is_level(const V3f& normal) {
  return normal.y > 0 && square(normal.x) + square(normal.z) < square(least_slope);
}

/// Where something that crawls over a mesh is. Both normals are unit, and on the side that it is on.
struct Foothold {
  V3f position;
  V3f face;
  V3f normal;
  std::uint16_t part = 0;
};

/// Moves over a mesh by feeling ahead with short rays. It needs no connectivity, so T-junctions, unwelded panels and
/// parts that run through one another are all one surface to it.
class Crawler {
 public:
  /// It hovers at a small share of its usual stride, or at 2 mm if that is less, and steps over what is lower.
  Crawler(const Mesh& mesh, const Tracer& tracer, float stride_m);

  struct Step {
    float length = 0;              ///< covered on the face that it left
    std::optional<Foothold> next;  ///< none at a free edge
    bool blocked = false;          ///< `next` is on something that stood in the way
    float clear_m = unlimited;     ///< how soon after `next` something does, if within another such step
  };

  Foothold stand_on(const SurfacePoint& point) const;
  /// `heading` is unit, and lies in the face. The surface may fall away by a share `dip` of the length.
  Step step(const Foothold& from, const V3f& heading, float length, float dip = 0.5F) const;
  /// Where it lands if it lets go in a unit direction.
  std::optional<Foothold> leap(const Foothold& from, const V3f& direction, float reach) const;
  /// Whether two points may lie on one surface, flat or curved, with no step between them.
  bool are_flush(const Foothold& a, const Foothold& b) const;

 private:
  std::optional<Foothold> feel(const Ray& ray) const;

  const Mesh& mesh_;
  const Tracer& tracer_;
  float hover_m_;
};

}  // namespace patina
