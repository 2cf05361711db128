#pragma once

#include <memory>
#include <vector>

#include "patina/optics/lanes.h"

namespace patina {

/// An expression's value at each site of a region: never below 0, and always finite. Its copies share their values.
class Field {
 public:
  Field() = default;
  explicit Field(std::vector<float> by_site) : Field(std::move(by_site), ~std::size_t{0}) {}
  /// The same at every site, which takes no room.
  static Field uniform(float value) { return {std::vector(lane_count, value), 0}; }

  /// The values of the next sites follow it, as far as a run of lanes goes.
  const float& operator[](std::size_t site) const { return first_[site & mask_]; }

 private:
  Field(std::vector<float> values, std::size_t mask)
      : values_(std::make_shared<const std::vector<float>>(std::move(values))), first_(values_->data()), mask_(mask) {}

  std::shared_ptr<const std::vector<float>> values_;
  const float* first_ = nullptr;
  std::size_t mask_ = 0;
};

}  // namespace patina
