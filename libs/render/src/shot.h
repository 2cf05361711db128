#pragma once

#include "camera.h"
#include "ray_setup.h"
#include "set_pieces.h"
#include "skies.h"
#include "traced_mesh.h"

namespace patina {

/// How a shot differs from its middle at one time while the shutter is open.
struct ShutterStep {
  Imath::M44f move;  ///< of the camera
  float turn = 0;    ///< of the light, in radians
};

/// All of a picture but the model's surface.
struct Shot {
  const TracedMesh& model;
  const SetPieces& set;
  const RenderOptions& options;
  PixelSize size;
  Camera camera;
  Environment environment;
  std::optional<Sun> sun;  ///< if the environment is the built-in sky
  Camera next_camera;      ///< a frame later
  std::uint32_t noise_seed = 0;
  bool has_passes = false;
  std::vector<ShutterStep>
      moments{};  ///< evenly spaced from the shutter's opening to its closing; none without motion blur

  /// On the film, for a pixel counted from the top left.
  V2f pixel_centre(int x, int y) const { return {(2 * x + 1.0F) / size.width - 1, 1 - (2 * y + 1.0F) / size.height}; }

  /// Each ray has a time of its own. `turns` gets the light's turn then, if there is motion blur.
  void aim_through(int x, int y, const PacketSamples& samples, RayPacket& rays, Scalars& turns) const;

  /// The shot at a share of the time that the shutter is open, with no blur.
  Shot frozen_at(float time) const;
};

/// `to`'s place and direction, as a move of `from`.
Imath::M44f camera_move(const Camera& from, const Camera& to);

}  // namespace patina
