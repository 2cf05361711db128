#pragma once

#include "frame_batch.h"
#include "panes.h"
#include "paths.h"
#include "patina/shading/lobe_mixture.h"
#include "shading_cache.h"
#include "shot.h"

namespace patina {

/// Traces a packet of paths in step, with a light sample and a surface sample at each vertex. One thread uses it.
class PathTracer {
 public:
  /// With no `batch`, paths suit the shading that is given, and are shaded as they are traced. With one, that shading
  /// is the bare model's, and only its normals and palettes are used: paths suit any thickness, and leave glances to be
  /// shaded.
  PathTracer(const Shot& shot, const ShadingCache& shading, const FrameBatch* batch);

  const FrameBatch* batch() const { return batch_; }

  /// The paths of some lanes. The result lasts until the next call.
  const PathPacket& trace(int x, int y, const PacketSamples& samples, LaneSet lanes);

 private:
  /// A path at a stop on the mesh.
  struct Walker {
    MeshPoint point;
    V3f to_viewer;
    Pane pane{};
  };

  LaneSet advance(LaneSet lanes, const PacketSamples& samples);
  LaneSet pass_panes(LaneSet on_mesh, const PacketSamples& samples);
  /// Returns the camera's rays that have hit set pieces, and moves those on shadow catchers there.
  LaneSet see_set(LaneSet on_mesh);
  /// Mends what `scatter_on_ground` did at the first stop, for the catchers' normals and the set's own shadows.
  void scatter_on_set(const SamplePairs& u);
  /// Returns the paths from the ground or a catcher that end at once, since they have not met the model.
  LaneSet leave_plate(LaneSet lanes, LaneSet on_mesh);
  MeshPoint point_of(int lane) const;
  LaneSet survivors(LaneSet lanes, const Scalars& u);
  void arrive(LaneSet lanes);
  LaneSet find_light(LaneSet lanes, const SamplePairs& u);
  bool scatter_on_mesh(int lane, const V2f& u, const PacketSamples& samples);
  void go_on(int lane, const V3f& direction, bool goes_through, const PacketSamples& samples);
  void turn_with_light(Triples& directions, float sign) const;
  Vertices& vertices() { return packet_.depths[depth_]; }

  const Shot& shot_;
  const ShadingCache& shading_;
  const FrameBatch* batch_;
  std::vector<LobeMixture> fixed_mixtures_;
  float ground_height_;
  Palette matte_;

  int depth_ = 0;
  LaneSet on_ground_ = 0;
  LaneSet on_catcher_ = 0;  ///< at their first stop, where they count as on the ground
  LaneSet coming_out_ = 0;  ///< of a solid, where they are as on a white matte surface
  RayPacket rays_;
  RayPacket shadow_rays_;
  alignas(64) Lights lights_{};
  alignas(64) Triples ground_albedo_{};
  Scalars densities_{};    ///< of the rays' directions
  Scalars light_turns_{};  ///< at each path's time
  Scalars throughputs_{};
  Scalars shines_{};  ///< see `leaning`
  Scalars least_roughnesses_{};
  std::array<Hit, packet_size> hits_;
  std::array<Walker, packet_size> walkers_;
  PathPacket packet_;
};

}  // namespace patina
