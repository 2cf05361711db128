#pragma once

#include "lanes.h"
#include "patina/maps/layout.h"
#include "patina/shading/bsdf.h"

// Traced paths, before they are shaded. With f the surface's `reflect`, the radiance that leaves a vertex is
//
//     glow + f(to the light) light + f(onward) weight (sky + the radiance that leaves the next vertex).
//
// Where the surface is the same in every frame, the tracer has already multiplied f in.
namespace patina {

/// All that is needed to shade a point later, for any frame. Directions are in model space.
struct Glance {
  struct Way {
    V3f direction;
    Bounce bounce;
  };

  Site entry;  ///< in the `ShadingCache`
  V3f normal;
  float side;
  float least_roughness;
  V3f to_viewer;
  View view;
  std::optional<Way> to_light{};
  std::optional<Way> onward{};
};

/// The vertices of a packet's paths at one depth. What a lane holds counts only if it is in the sets.
struct alignas(64) Vertices {
  Triples light{};
  Triples weight{};
  Triples sky{};
  Triples glow{};
  Triples through_panes{};                 ///< the share of `light` that arrives, where it is dimmed
  std::array<int, packet_size> glances{};  ///< into `PathPacket::glances`
  LaneSet present = 0;
  LaneSet lit = 0;   ///< nothing is in the way of `light`
  LaneSet open = 0;  ///< nothing is in the way of `sky`
  LaneSet glowing = 0;
  LaneSet dimmed = 0;
  LaneSet glancing = 0;  ///< f is not multiplied in
};

/// A path that starts on the ground treats it as white there.
struct PathPacket {
  LaneSet on_mesh = 0;  ///< by what the camera saw
  LaneSet on_ground = 0;
  LaneSet glancing = 0;  ///< at any depth
  LaneSet filtered = 0;  ///< the camera saw it through panes,
  Triples filter{};      ///< which let this through; 1 in other lanes
  /// At the first vertex, the specular lobe's shares of f(to the light) and of f(onward), where f is multiplied in.
  Triples specular_to_light{};
  Triples specular_onward{};
  std::array<std::uint32_t, packet_size> parts{};  ///< that the camera saw
  int depth_count = 0;
  std::vector<Vertices> depths;  ///< only the first `depth_count` are of these paths
  std::vector<Glance> glances;
};

}  // namespace patina
