#include "weathering_degree.h"

#include "layer_optics.h"
#include "patina/core/parallel.h"
#include "patina/optics/colour.h"

namespace patina {
namespace {

/// The loss at which a bare base counts as two thirds weathered.
constexpr float telling_loss_um = 3000;

/// What a recipe lays down at its start is no weathering, so the degree rises from 0 over this time.
constexpr float settling_years = 0.25F;

/// Which of a stack's layers tell of its weathering.
struct TellingLayers {
  std::vector<std::size_t> coats;
  std::vector<std::size_t> grown;

  TellingLayers(const PreparedStack& stack, std::size_t layer_count, const ExemplarAges& exemplar) {
    for (std::size_t i = 0; i < layer_count; ++i) {
      const LayerOptics& optics = stack.optics.layer(i);
      if (optics.is_clear()) continue;
      if (stack.layers[i].material->barrier_um > 0) {
        coats.push_back(i);
        grown.clear();
      } else if (!optics.is_metal()) {
        grown.push_back(i);
      }
    }
    // The brown that copper takes on first is the sound end of a picture of its green.
    const auto looks_sound = [&](std::size_t layer) {
      const Lab colour = lab_from_rgb(stack.optics.layer(layer).colour());
      return delta_e76(colour, lab_from_rgb(exemplar.sound().colour)) <
             delta_e76(colour, lab_from_rgb(exemplar.weathered().colour));
    };
    if (exemplar.has_sound_end() && (!coats.empty() || !std::ranges::all_of(grown, looks_sound)))
      std::erase_if(grown, looks_sound);
  }
};

/// Up to `lane_count` sites of one part.
struct DegreeRun {
  const SurfaceShader::Surface& surface;
  std::size_t first;
  std::size_t count;

  Lanes values_of(std::span<const float> values) const {
    Lanes lanes;
    if (!values.empty()) std::copy_n(&values[first], count, lanes.values.begin());
    return min(max(lanes, 0), 1e6F);
  }

  /// The share that a channel's holes cover, or else its other marks. Their haloes don't count.
  Lanes marked_share(const ZonedChannel& channel, bool of_holes) const {
    Lanes dose;
    for (const auto& [family, zone] : channel.zones) {
      if (zone.is_hole == of_holes && !zone.bleeds)
        dose = dose + values_of(surface.marks.doses(family)) * std::exp2(zone.lead);
    }
    return 1 - decay(dose);
  }

  /// By holes, or by wearing too thin to shield anything.
  Lanes failed_share(const StackLayer& coat) const {
    Lanes kept = 1;
    for (std::size_t lane = 0; lane < count && coat.channel.has_holes; ++lane)
      kept[lane] = surface.marks.at_sites(coat.channel)[first + lane].kept;
    constexpr float doubt = 0.02F;
    const Lanes barriers = values_of(coat.channel.values_um) * (1 / coat.material->barrier_um);
    const Lanes whole = min((barriers + doubt * (1 - kept)) / (kept + doubt * (1 - kept)), 1);
    return 1 - whole * (1 - marked_share(coat.channel, true));
  }

  Lanes hidden_share(const StackLayer& layer, const LayerOptics& optics) const {
    const ZonedChannel& channel = layer.channel;
    const bool lies_in_marks = !channel.zones.empty() && !channel.has_holes && channel.elsewhere == 0;
    return lies_in_marks ? marked_share(channel, false) : optics.opacity(values_of(channel.values_um));
  }

  Lanes degree(const PreparedStack& stack, const TellingLayers& telling) const {
    Lanes hidden;
    for (const std::size_t layer : telling.grown) {
      // What lies in marks on a coat lies in its holes, which count already.
      if (telling.coats.empty() ||
          !stack.layers[layer].channel.shares_family_with(stack.layers[telling.coats.back()].channel))
        hidden = blend(hidden, 1, hidden_share(stack.layers[layer], stack.optics.layer(layer)));
    }
    if (telling.coats.empty()) {
      const Lanes loss_um = stack.loss.zones.empty() ? values_of(stack.loss.values_um) : 0;
      return 1 - (1 - hidden) * decay(loss_um * (1 / telling_loss_um));
    }
    Lanes failed = 1;
    for (const std::size_t coat : telling.coats) failed = min(failed, failed_share(stack.layers[coat]));
    // A film of grime leaves a coat sound, and a crust does not.
    return blend(failed, 1, max(2 * hidden - 1, 0));
  }
};

}  // namespace

std::vector<float> weathering_degrees(const SurfaceShader::Surface& surface,
                                      std::span<const ExemplarAges* const> exemplars) {
  std::vector<std::optional<TellingLayers>> telling(exemplars.size());
  for (std::size_t part = 0; part < exemplars.size(); ++part) {
    if (exemplars[part] == nullptr) continue;
    const PreparedStack& stack = surface.stacks.of(part);
    const std::size_t count = std::min(surface.map.header.stacks[part].exemplar.layer_count, stack.layers.size());
    telling[part].emplace(stack, count, *exemplars[part]);
  }
  const float settled = saturate(static_cast<float>(surface.map.header.years) / settling_years);
  const std::vector<std::uint16_t>& parts = surface.model.surface.parts;
  std::vector<float> degrees(parts.size());
  parallel_blocks(degrees.size(), 4096, [&](std::size_t begin, std::size_t end) {
    const auto part_of = [&](std::size_t site) { return parts[site]; };
    for_each_run(begin, end, part_of, [&](std::size_t part, std::size_t first, std::size_t count) {
      const std::optional<TellingLayers>& own = telling[part];
      if (!own) return;
      const Lanes lanes = settled * DegreeRun{surface, first, count}.degree(surface.stacks.of(part), *own);
      std::transform(lanes.values.begin(), lanes.values.begin() + count, &degrees[first], saturate);
    });
  });
  return degrees;
}

}  // namespace patina
