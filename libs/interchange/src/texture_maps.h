#pragma once

#include "patina/interchange/export_options.h"
#include "texels.h"

namespace patina {

/// One image of a texture set.
struct TextureMap {
  enum class Scale { data, colour, height, thickness };

  std::string name;
  int channels = 1;
  Scale scale = Scale::data;
  /// Linear; a height or a thickness is in micrometres. Any thread may call it.
  std::function<void(std::span<const Texel>, std::span<V4f>)> values;
  LayerNeeds needs{};

  bool is_in_micrometres() const { return scale == Scale::height || scale == Scale::thickness; }
};

/// A map's `values`, from the value of one texel.
template <class Value>
constexpr auto each_texel(Value value) {
  return [value](std::span<const Texel> texels, std::span<V4f> values) {
    std::ranges::transform(texels, values.begin(), value);
  };
}

/// The maps that the options ask for in a folder. Throws for an unknown name.
std::vector<std::string> chosen_maps(const ExportOptions& options, const ThicknessHeader& header, bool with_opacity);

/// The name of the map that holds the masks of up to four layers, in its channels.
std::string mask_name(std::span<const std::string> layers, MaskPacking packing);

/// The layers of some stacks in their first order, or those that the options fix, as many together as a map holds
/// masks.
std::vector<std::vector<std::string>> mask_groups(std::span<const Stack> stacks, const ExportOptions& options);

/// Says which of the layers that the options name the map lacks.
void tell_of_absent_layers(const ExportOptions& options, const ThicknessMap& thickness, Journal& journal);

/// The map's header, less the layers whose masks need not be written. A frame keeps all, to match the other frames.
ThicknessHeader without_empty_masks(const ThicknessMap& thickness, const ExportOptions& options, bool is_frame);

/// One of `chosen_maps`, or of `mask_name`. The mask of a layer that is not among the `layers` is black.
TextureMap texture_map(const std::string& name, std::span<const Layer> layers, const ExportOptions& options);

inline bool is_mask_name(const std::string& name) {
  return name.starts_with("mask_") || name.starts_with("masks_");
}

/// Mid-grey is 0.
inline float height_as_share(float height_um, Thickness range) {
  return 0.5F + height_um / static_cast<float>(2 * range.micrometres);
}

/// A step of 16 bits is a micrometre.
inline float thickness_as_share(float thickness_um) {
  return saturate(thickness_um / 65'535);
}

/// Those of all our own maps but the masks.
std::vector<std::string> material_map_names();

/// One of those.
TextureMap material_map(const std::string& name, Packing packing);

}  // namespace patina
