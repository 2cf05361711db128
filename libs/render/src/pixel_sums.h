#pragma once

#include <span>

#include "cryptomatte.h"
#include "path_tracer.h"
#include "radiance.h"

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
  PixelSums(const Shot& shot, int x, int y, const V3f& backdrop) : shot_(shot), x_(x), y_(y), backdrop_(backdrop) {}

  /// Brings it up to `count` paths, of the `most` that it may get.
  void trace(PathTracer& tracer, int count, int most);

  int count() const { return count_; }
  bool shows_mesh() const { return mesh_count_ > 0 || filtered_ != V3f(0); }
  /// The share of the backdrop that shows, without the bounced light that differs from frame to frame.
  float steady_light() const;

  /// Whether every path has shown it.
  bool is_filled() const { return mesh_count_ == count_; }
  /// The light of the mesh by half of the paths, over that by all. It is for a still.
  float half_over_whole() const;

  /// Empty unless the shot has passes.
  const std::vector<PartCount>& parts() const { return parts_; }

  void resolve(std::span<PixelLight> frames) const;

 private:
  void add(const PathPacket& paths, int count, const FrameBatch* batch);
  V3f ground_light(const V3f& bounced) const;

  RadianceSums by_path_;
  RadianceSums by_frame_;
  Triples unshadowed_{};
  const Shot& shot_;
  int x_;
  int y_;
  V3f backdrop_;
  V3f filtered_{0};  ///< what panes took from the paths that went on to the sky
  std::vector<PartCount> parts_;
  int count_ = 0;
  int mesh_count_ = 0;
  int ground_count_ = 0;
};

}  // namespace patina
