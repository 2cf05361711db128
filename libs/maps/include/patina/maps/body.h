#pragma once

#include "patina/maps/thickness_map.h"

namespace patina {

/// In a surface map: the real millimetres of matter behind a site, or 0 on a sheet.
inline constexpr const char* body_channel = "body.Y";
/// On a plate, how many sites further on the other face's site is, signed; else 0.
inline constexpr const char* body_across_channel = "body_across.Y";

/// The share of its thickness that a wall has lost, from both faces, when its deepest pits break through. It is half
/// gone at 1, and all gone at the inverse of this.
inline constexpr float first_hole_consumption = 0.5F;

/// The share of a wall's area that is gone, when it has lost that share of its thickness in the mean.
float holed_share(float consumption);
/// Undoes that.
float consumption_at(float share);

enum class BodyKind { solid, sheet, hollow };

/// How much matter there is to lose at each site: what the bake measured, or its part's gauge. The surface map must
/// outlive it. One that was baked with no body counts as solid, and as thick as can be.
class Body {
 public:
  Body(const SurfaceMap& surface, const ThicknessHeader& header);

  /// Whether a channel of the surface map is needed here.
  static bool needs_channel(std::string_view channel) { return channel.starts_with("body") || channel == "position.Y"; }

  BodyKind kind(Site site) const;
  /// When it was new. Infinite if there is no limit.
  float thickness_um(Site site) const;
  /// The site on the other face of a plate that was modelled with both; else `no_site`.
  Site across(Site site) const;

  /// From 0 to 1 in the lowest third of its part, where water stands.
  float footness(Site site) const;
  /// The loss from both faces over the thickness. It is 0 on a part with no gauge, which never rusts through.
  float consumption(Site site, std::span<const float> loss_um) const;
  /// The greatest on each part. A part has its first hole when this reaches `first_hole_consumption`.
  std::vector<float> greatest_consumptions(std::span<const float> loss_um) const;

  /// A sentence for each kind of body that the parts with a gauge have.
  std::vector<std::string> descriptions() const;

 private:
  struct Wall {
    float gauge_um;
    bool is_hollow;
    float lowest_m = 1e30F;
    float highest_m = -1e30F;
  };

  const SurfaceMap& surface_;
  std::vector<Wall> walls_;  ///< by part
  std::span<const float> measured_mm_;
  std::span<const float> across_;
  std::span<const float> heights_m_;
};

/// Lowers the loss, and the part of it that was washed off, to what each site had. Notes in the header whether any wall
/// has rusted through.
void limit_loss(const SurfaceMap& surface, ThicknessMap& map);

/// Whether a wall has rusted through, as `limit_loss` noted it, or a base has lost shards.
bool has_rusted_through(const ThicknessHeader& header);

}  // namespace patina
