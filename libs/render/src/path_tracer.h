#pragma once

#include "paths.h"
#include "patina/shading/lobe_mixture.h"
#include "shot.h"
#include "skin.h"

namespace patina {

/// For a still, paths suit the look that is given, and are shaded as they are traced. For a sequence that look is the
/// bare model's, and only its normals and palettes are used: paths suit any thickness, and leave glances to be shaded.
enum class Sampling { still, sequence };

/// Traces a packet of paths in step, with a light sample and a surface sample at each vertex. One thread uses it.
class PathTracer {
 public:
  PathTracer(const Shot& shot, const Skin& skin, Sampling sampling);

  /// The first `count` paths of the packet. The result lasts until the next call.
  const PathPacket& trace(int x, int y, const PacketSamples& samples, int count);

 private:
  /// The ground and the way out of a solid are matte, in every frame.
  enum class Stop { ground, mesh, way_out };

  struct Walker {
    Ray ray;
    Stop stop = Stop::ground;
    MeshPoint point;
    Hit hit;
    V3f throughput;
    float least_roughness = 0;
  };

  /// The numbers that one vertex uses.
  struct Draws {
    V2f direction;
    float lobe;
  };

  std::uint32_t advance(std::uint32_t lanes);
  std::uint32_t find_light(std::uint32_t lanes, const PacketSamples::Pairs& u);
  bool scatter_matte(int lane, bool is_lit, const Draws& draws);
  bool scatter_on_mesh(int lane, bool is_lit, const Draws& draws, const PacketSamples& samples);
  void aim(int lane, const V3f& direction, float density);
  bool survives(int lane, float u);

  const Shot& shot_;
  const Skin& skin_;
  Sampling sampling_;
  std::vector<LobeMixture> fixed_mixtures_;
  float ground_height_;
  int depth_ = 0;
  std::array<Walker, packet_size> walkers_;
  std::array<Environment::Light, packet_size> lights_;
  RayPacket rays_;
  PathPacket packet_;
};

}  // namespace patina
