#pragma once

#include <functional>

#include "patina/maps/surface_map.h"

namespace patina {

/// Finds some of a surface's sites by their places: a k-d tree (Bentley 1975).
class SiteTree {
 public:
  /// Of the sites whose place is `wanted`.
  SiteTree(const SiteVectors& places, const std::function<bool(const V3f&)>& wanted);

  /// `no_site` if there is none within `reach`.
  Site nearest(const V3f& point, float reach) const;
  void for_each_within(const V3f& point, float reach, const std::function<void(Site, const V3f& place)>& visit) const;

 private:
  struct Entry {
    V3f place;
    Site site;
  };

  static void arrange(std::span<Entry> entries, int axis);
  /// `visit` may shorten the reach.
  template <class Visit>
  static void search(std::span<const Entry> entries, int axis, const V3f& point, float& reach, const Visit& visit);

  std::vector<Entry> entries_;
};

}  // namespace patina
