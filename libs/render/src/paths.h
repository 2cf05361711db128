#pragma once

#include "patina/shading/bsdf.h"
#include "patina/trace/tracer.h"
#include "site_lookup.h"

// Traced paths, before they are shaded. With f the surface's `reflect`, the radiance that leaves a vertex is
//
//     f(to the light) light + f(onward) weight (sky + the radiance that leaves the next vertex).
//
// Where the surface is the same in every frame, the tracer has already multiplied f in.
namespace patina {

/// All that is needed to shade a point later, for any frame. Directions are in model space.
struct Glance {
  struct Way {
    V3f direction;
    Bounce bounce;
  };

  SiteBlend blend;
  V3f normal;
  float side;
  float least_roughness;
  V3f to_viewer;
  View view;
  std::optional<Way> to_light{};
  std::optional<Way> onward{};
};

struct PathVertex {
  V3f light{0};
  V3f weight{0};
  V3f sky{0};
  int glance = -1;  ///< into `PathPacket::glances`, or -1 if f is multiplied in
};

enum class FirstHit { nothing, ground, mesh };

struct Path {
  FirstHit first_hit = FirstHit::nothing;
  V3f unshadowed{0};  ///< for the ground, what the same directions would have brought with no mesh there
  std::vector<PathVertex> vertices;
};

struct PathPacket {
  int count = 0;
  std::array<Path, packet_size> paths;
  std::vector<Glance> glances;
};

/// The formula above. Light from further on is dimmed to a brightness of `limit`, since a rare bright path would be a
/// firefly.
inline V3f leaving_vertex(const PathVertex& vertex, const V3f& f_to_light, const V3f& f_onward, const V3f& from_next,
                          float limit) {
  const V3f share = f_onward * vertex.weight;
  const V3f bounced = share * from_next;
  const float brightness = (bounced.x + bounced.y + bounced.z) * (1.0F / 3);
  return f_to_light * vertex.light + share * vertex.sky + bounced * (limit / (brightness > limit ? brightness : limit));
}

inline constexpr float no_limit = 1e30F;

}  // namespace patina
