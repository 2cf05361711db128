#pragma once

#include "patina/maps/thickness_map.h"
#include "patina/patterns/site_marks.h"
#include "patina/shading/stack_optics.h"

namespace patina {

/// A zone of one of the map's families.
struct FamilyZone {
  std::size_t family = 0;
  MarkZone zone;
};

/// A channel of thickness, and the marks that share it out.
struct ZonedChannel {
  std::size_t index = 0;  ///< among the map's layers; one past them for the loss
  std::span<const float> values_um;
  std::vector<FamilyZone> zones;
  bool has_holes = false;
  bool is_filled = false;   ///< marks make it, and give it a thickness
  float elsewhere = 0;      ///< the weight that it has outside all marks
  float run_gathering = 0;  ///< see `run_factor`

  bool shares_family_with(const ZonedChannel& other) const;
};

struct StackLayer {
  ZonedChannel channel;
  const Material* material;
  Microstructure microstructure;
  bool heeds_holes;                   ///< it has a lip, or features that show near holes
  std::vector<std::size_t> nested{};  ///< the layers above whose marks are its own too
};

/// A stack, ready to shade.
struct PreparedStack {
  StackOptics optics;
  std::optional<Microstructure> base;
  std::vector<StackLayer> layers;
  ZonedChannel loss;
  std::vector<std::size_t> families;
  bool shows_base =
      false;  ///< else it has the asset's own material, and microstructure only where it is built of pieces
  V3f base_colour{1};
};

/// A thickness map's stacks. Parts with equal stacks share one.
class PartStacks {
 public:
  PartStacks(const ThicknessMap& map, const SurfaceMap& surface);

  const PreparedStack& of(std::size_t part) const { return stacks_[stacks_of_parts_[part]]; }
  /// Whether some material's microstructure follows the grain of wood.
  bool have_grain() const;

 private:
  const Material* material(const std::string& name);
  void add(const Stack& stack);

  const ThicknessMap& map_;
  std::map<std::string, Material> materials_;
  std::vector<PreparedStack> stacks_;
  std::vector<std::size_t> stacks_of_parts_;
};

}  // namespace patina
