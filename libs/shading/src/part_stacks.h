#pragma once

#include <functional>

#include "patina/maps/thickness_map.h"
#include "patina/shading/stack_optics.h"

namespace patina {

/// A thickness map's stacks, ready to shade. Parts with equal stacks share one.
class PartStacks {
 public:
  PartStacks(const ThicknessMap& map, const SurfaceMap& surface);

  const StackOptics& optics(std::size_t part) const { return entries_[entries_of_parts_[part]].optics; }

  /// Calls `visit` in parallel on runs of sites that have one stack, with their thicknesses and polish filled in.
  using Visit = std::function<void(const StackOptics&, StackPoints&, std::size_t first_site, std::size_t count)>;
  void for_each_run(const Visit& visit) const;

 private:
  struct Entry {
    StackOptics optics;
    std::vector<const Layer*> layers;
  };

  const Material* material(const std::string& name);
  void add(const Stack& stack);

  const ThicknessMap& map_;
  const SurfaceMap& surface_;
  std::map<std::string, Material> materials_;
  std::vector<Entry> entries_;
  std::vector<std::size_t> entries_of_parts_;
};

}  // namespace patina
