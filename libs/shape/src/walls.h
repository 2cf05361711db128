#pragma once

#include "patina/maps/body.h"
#include "patina/patterns/site_marks.h"
#include "patina/shape/worn_shape.h"
#include "pitting.h"
#include "shards.h"

namespace patina {

/// All about a model's holes that doesn't change with age: the order in which its points go.
class Walls {
 public:
  Walls(const ShapeModel::Data& model, const ThicknessHeader& header);

  struct Point {
    std::uint32_t triangle;
    std::uint32_t part;
    V2f uv;
    Site site;  ///< the nearest
    V3f place;  ///< in the rest frame. On a plate it is in the middle, so that both faces have the same holes
  };

  /// There is none on a part that doesn't age.
  std::optional<Point> point_at(std::uint32_t triangle, const V2f& weights) const;
  /// Such a place, for a point and a normal in model space. On glass it is flattened.
  V3f place_of(std::uint32_t part, Site site, const V3f& position, const V3f& normal) const;
  /// The sites whose levels a point takes. They wobble by up to a texel, or steep edges would follow the texels.
  SiteBlend sites_round(const Point& point) const;

  /// The footprint is in model space.
  float pitting_at(std::uint32_t part, const V3f& place, float footprint_m) const;
  bool is_below(const Point& point, float level) const;

  Body body;
  Pitting pitting;
  Shards shards;
  std::vector<RestFrame> frames;  ///< by part
  std::vector<bool> are_glass;    ///< by part

 private:
  const ShapeModel::Data& model_;
};

}  // namespace patina
