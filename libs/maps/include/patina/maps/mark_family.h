#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace patina {

/// Where a family's marks lie and how they are shaped. Sizes are real, in the rest frame.
struct MarkLaw {
  std::uint32_t key = 0;
  float smallest_m = 0.001F;  ///< across a typical mark of the finest size
  float largest_m = 0.016F;
  float spacing = 4;   ///< between marks of one size once all are born, in their own sizes
  float rarity = 0;    ///< doublings of the dose by which marks twice as large come later
  float stretch = 1;   ///< a mark's length over its width; its size is its length
  float downhill = 0;  ///< 1 if long marks point down, 0 if they lie any way, and -1 if level
  float curve = 0;     ///< how far they bow, in their half lengths
  float ragged = 0.5F;
  float halo = 1;  ///< how many times as wide as a mark its bleed is,
  float tail = 1;  ///< and how many times further again that reaches downhill
  float run = 0;   ///< how far the larger marks bleed down the slope, in their radii
  float haze = 0;  ///< a crowd stains the ground round it and below it, as this many times its dose would cover it

  /// The marks crowd by a noise, whose deviation this is, beside that of their own chance.
  float clumping = 0;
  std::uint32_t clump_key = 0;  ///< families with one key crowd in the same places
  float clump_m = 0.256F;       ///< the noise's coarsest octave
  float clump_stretch = 1;      ///< along gravity
  float clump_gain = 0.8F;      ///< the strength of each octave, beside the last
  float lag_spread = 0;         ///< how much the zones' leads vary from place to place
  float grain_stretch = 1;      ///< of the whole pattern along the grain, on wood
  float joints = 0;             ///< standard deviations by which marks come sooner at a layout's joints

  bool operator==(const MarkLaw&) const = default;
};

/// What a family's marks do to one layer.
struct MarkZone {
  std::string layer;     ///< empty for the loss of the base
  bool is_hole = false;  ///< the layer is gone inside the marks; else it lies inside them
  bool bleeds = false;   ///< it has the outline of the halo and the tail, and not that of the mark
  float lead = 0;        ///< doublings of the dose by which it is ahead of the marks: wider if positive
  float softness = 0;    ///< doublings of the dose over which it thickens from its rim inward; 0 for a step
  float weight = 1;      ///< its thickness inside, against that of other families' zones of the layer
  float elsewhere = 0;   ///< its thickness outside the marks, as a share of that inside

  /// Whether the marks themselves make the layer, and so `weight` is the most micrometres that it has in them.
  bool is_filled() const { return !is_hole && softness > 0; }
  bool operator==(const MarkZone&) const = default;
};

/// Marks of one kind, such as pinholes. With each site's dose they are all that is needed to draw every mark.
struct MarkFamily {
  std::string name;
  MarkLaw law;
  std::vector<MarkZone> zones;

  /// In `ThicknessMap::state`. At a dose d, marks cover a share 1 - exp(-d) of the surface.
  std::string dose_channel() const { return "dose_" + name + ".Y"; }
  bool operator==(const MarkFamily&) const = default;
};

}  // namespace patina
