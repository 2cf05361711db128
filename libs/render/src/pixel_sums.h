#pragma once

#include <span>

#include "cryptomatte.h"
#include "radiance.h"
#include "shot.h"

namespace patina {

/// A pixel in one frame.
struct PixelLight {
  V4f colour;    ///< premultiplied RGBA
  V3f specular;  ///< 0 unless the shot has passes
  float shadow;
};

/// A pixel's paths so far.
class PixelSums {
 public:
  PixelSums(const Shot& shot, const V3f& backdrop) : shot_(shot), backdrop_(backdrop) {}

  /// `batch` is null for a still.
  void add(const PathPacket& paths, int count, const FrameBatch* batch);

  /// The same where frames have holes. `trace` gives the paths of some lanes, each for some of the frames.
  void add_holed(const std::function<const PathPacket&(LaneSet, const LaneFrames&)>& trace, int count,
                 const FrameBatch& batch, int frame_count);

  int count() const { return count_; }
  bool shows_mesh() const { return mesh_count_ > 0 || is_in_outline_; }

  /// Empty unless the shot has passes.
  const std::vector<PartCount>& parts() const { return parts_; }

  void resolve(std::span<PixelLight> frames) const;

 private:
  /// By frame, of the paths that touch a mesh with holes.
  struct alignas(64) HoledSums {
    Triples mesh{};
    Triples ground{};
    Triples unshadowed{};
    Scalars mesh_count{};
    Scalars ground_count{};

    void operator+=(const HoledSums& more);
  };

  float limit() const;

  HoledSums holed_;
  RadianceSums by_path_;
  RadianceSums by_frame_;
  Triples unshadowed_{};
  const Shot& shot_;
  V3f backdrop_;
  V3f filtered_{0};  ///< what panes took from the paths that went on to the sky
  std::vector<PartCount> parts_;
  int count_ = 0;
  int mesh_count_ = 0;
  int ground_count_ = 0;
  bool is_in_outline_ = false;
};

}  // namespace patina
