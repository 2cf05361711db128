#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "patina/patterns/patches.h"

namespace patina {

struct PieceLayout;

/// What a layout makes of some patches. Over a wide patch, the mean of each factor is 1.
struct PieceDetail {
  Lanes built;                                  ///< 1 where there are pieces; elsewhere the rest has its first value
  Lanes joint;                                  ///< the share that lies in a joint or on a fastener
  Lanes below_joint;                            ///< from 1 under a joint or a fastener, to 0 where its drips end
  Lanes below_m = 1e9F;                         ///< how far it is down the slope from the joint above
  Lanes piece = 0.5F;                           ///< a random number for each piece, from 0 to 1
  Lanes mortar;                                 ///< the share that has the joints' colour
  std::array<Lanes, 3> tint{1.0F, 1.0F, 1.0F};  ///< of the pieces
  Lanes mortar_shade = 1;
  Lanes shadow = 1;   ///< of all that lies there, coats too
  Lanes lodging = 1;  ///< of deposits
  Lanes height_um;
};

/// A plane of a part, in its rest frame.
struct FlatFace {
  V3f normal;
  float offset_m = 0;
  bool is_large = false;  ///< enough to be built of pieces
  bool is_tall = false;   ///< it is longer down its slope than across

  bool faces_like(const V3f& other) const { return normal.dot(other) > 0.9986F; }  // 3°
  bool holds(const V3f& position, const V3f& other) const {
    return faces_like(other) && std::abs(normal.dot(position) - offset_m) < 0.02F;
  }
};

/// A layout, with the means that it has over a wide wall.
class LayoutPattern {
 public:
  LayoutPattern(const PieceLayout& layout, std::uint32_t key);

  const PieceLayout& layout() const { return *layout_; }
  /// The share of a wall that is mortar.
  float mortar_share() const { return mean_.mortar[0]; }

  /// The patches have `along`, and the detail `built`. It fills in the rest of both.
  void draw(Patches& patches, const LaneVectors& across, const Lanes& face_keys, PieceDetail& detail) const;

 private:
  std::shared_ptr<const PieceLayout> layout_;
  std::uint32_t key_;
  PieceDetail mean_;
  float mean_near_joint_ = 0;
};

/// How much of a part is built of pieces.
enum class PieceExtent { nowhere, large_faces, everywhere };

/// A layout on one part, for growth at a texel and for shading at a point.
class PieceField {
 public:
  /// `faces` go from the largest.
  PieceField(std::shared_ptr<const LayoutPattern> pattern, std::vector<FlatFace> faces, PieceExtent extent,
             const V3f& down);

  const LayoutPattern& pattern() const { return *pattern_; }
  bool has_pieces() const { return extent_ != PieceExtent::nowhere; }

  /// Fills in what a layout adds to the patches too.
  PieceDetail lay_out(Patches& patches) const;

 private:
  /// The directions of the courses, which are the same over a whole face so that no piece slides.
  struct Courses {
    V3f along;
    V3f across;
    float key;
    bool is_built;
  };

  Courses courses_of(const V3f& normal, bool is_tall, bool is_built) const;
  Courses courses_at(const V3f& position, const V3f& normal) const;

  std::shared_ptr<const LayoutPattern> pattern_;
  std::vector<FlatFace> faces_;
  PieceExtent extent_;
  V3f down_;
  V3f bearing_;                   ///< level, and along the largest wall
  std::vector<Courses> courses_;  ///< by face
};

}  // namespace patina
