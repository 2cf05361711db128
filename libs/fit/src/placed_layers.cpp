// Three numbers of colour can't tell a dozen thicknesses, so the recipe says what is likely. Each site first takes the
// whole state that it would have at another age, if that looks more like the reference: weather has been quicker or
// slower there. Its layers then change by the least factors that give the colour (Levenberg and Marquardt's method).
#include "placed_layers.h"

#include <Imath/ImathMatrixAlgo.h>

#include "patina/core/parallel.h"
#include "patina/growth/timeline.h"
#include "target.h"

namespace patina {
namespace {

/// The ages that a site may take, as factors of the map's.
constexpr std::array paces{0.02, 0.1, 0.25, 0.45, 0.7, 1.4, 2.0, 3.0, 5.0};
/// The ΔE76 that a site must gain for its age, or for one of its layers, to change by a factor of e.
constexpr float pace_price = 2.5F;
constexpr float thickness_price = 0.7F;
constexpr int refining_rounds = 4;

/// The thicknesses that a layer has at any of the ages. Its variable is the logarithm of its thickness plus `knee_um`,
/// so that it can come and go.
struct LayerRange {
  float knee_um = 0;
  float most_um = 0;

  void include(const std::vector<float>& thickness_um) {
    double sum = 0;
    double count = 1e-9;
    for (const float value : thickness_um) {
      most_um = std::max(most_um, value);
      sum += value;
      count += value > 0 ? 1 : 0;
    }
    knee_um = std::max({knee_um, static_cast<float>(0.05 * sum / count), 1e-4F});
  }
  float moved(float thickness_um, float step) const {
    return std::clamp((thickness_um + knee_um) * std::exp(step) - knee_um, 0.0F, 2 * most_um);
  }
  float distance(float from_um, float to_um) const { return std::log((to_um + knee_um) / (from_um + knee_um)); }
};

void copy_sites(const ThicknessMap& from, ThicknessMap& to, const std::vector<char>& is_chosen) {
  const auto copy = [&](const std::vector<float>& values, std::vector<float>& into) {
    into.resize(values.size());
    parallel_for(values.size(),
                 [&](std::size_t site) { into[site] = is_chosen[site] != 0 ? values[site] : into[site]; });
  };
  for (std::size_t i = 0; i < to.layers.size(); ++i) copy(from.layers[i].thickness_um, to.layers[i].thickness_um);
  copy(from.loss_um, to.loss_um);
  copy(from.polish, to.polish);
  for (const auto& [name, values] : from.state) copy(values, to.state[name]);
}

class LayerPlacer {
 public:
  LayerPlacer(const PreparedSurface& surface, std::span<const std::optional<Lab>> colours, Journal& journal)
      : surface_(surface.map), evaluator_(surface.map, surface.mesh, journal), wanted_(colours), journal_(journal) {}

  ThicknessMap choose_paces(Growth& growth, double years) {
    ThicknessMap map = grow_layers(growth, surface_, years, journal_);
    ranges_.resize(map.layers.size());
    std::vector<float> costs(wanted_.size(), INFINITY);
    const auto offer = [&](const ThicknessMap& other, float price) {
      for (std::size_t i = 0; i < ranges_.size(); ++i) ranges_[i].include(other.layers[i].thickness_um);
      const std::vector<V3f> errors = errors_of(other);
      std::vector<char> is_better(costs.size());
      parallel_for(costs.size(), [&](std::size_t site) {
        const float cost = errors[site].length2() + square(price);
        is_better[site] = cost < costs[site] ? 1 : 0;
        costs[site] = std::min(costs[site], cost);
      });
      copy_sites(other, map, is_better);
    };
    offer(map, 0);
    for (std::size_t i = 0; i < paces.size(); ++i) {
      journal_.progress("placing layers", 0.5 * static_cast<double>(i) / paces.size());
      offer(grow_layers(growth, surface_, std::min(years * paces[i], max_years), journal_),
            pace_price * static_cast<float>(std::log(paces[i])));
    }
    return map;
  }

  void refine(ThicknessMap& map) const {
    const std::vector<Layer> likely = map.layers;
    std::vector<V3f> errors = errors_of(map);
    std::vector<float> dampings(errors.size(), 4);
    const auto cost_of = [&](const std::vector<Layer>& layers, const V3f& error, std::size_t site) {
      float cost = error.length2();
      for (std::size_t i = 0; i < layers.size(); ++i)
        cost +=
            square(thickness_price * ranges_[i].distance(likely[i].thickness_um[site], layers[i].thickness_um[site]));
      return cost;
    };
    for (int round = 0; round < refining_rounds; ++round) {
      journal_.progress("placing layers", 0.5 + 0.5 * round / refining_rounds);
      const std::vector<std::vector<V3f>> slopes = slopes_of(map, errors);
      const std::vector<Layer> before = map.layers;
      parallel_for(errors.size(), [&](std::size_t site) {
        if (wanted_[site]) step(map.layers, likely, slopes, site, errors[site], dampings[site]);
      });
      const std::vector<V3f> after = errors_of(map);
      parallel_for(errors.size(), [&](std::size_t site) {
        if (cost_of(map.layers, after[site], site) < cost_of(before, errors[site], site)) {
          errors[site] = after[site];
          dampings[site] /= 3;
          return;
        }
        dampings[site] *= 10;
        for (std::size_t i = 0; i < before.size(); ++i) map.layers[i].thickness_um[site] = before[i].thickness_um[site];
      });
    }
    journal_.progress("placing layers", 1);
  }

 private:
  /// In L*a*b*; 0 where no colour is wanted.
  std::vector<V3f> errors_of(const ThicknessMap& map) const {
    const std::vector<Lab> colours = site_colours(evaluator_, surface_, map);
    std::vector<V3f> errors(colours.size());
    parallel_for(errors.size(), [&](std::size_t site) {
      errors[site] = lab_vector(colours[site]) - lab_vector(wanted_[site].value_or(colours[site]));
    });
    return errors;
  }

  /// Of each site's colour, by each layer's variable. A layer that a part's stack lacks has none there, and so stays 0.
  std::vector<std::vector<V3f>> slopes_of(ThicknessMap& map, const std::vector<V3f>& errors) const {
    constexpr float probe = 0.3F;
    std::vector<std::vector<V3f>> slopes(map.layers.size(), std::vector<V3f>(errors.size(), V3f(0)));
    for (std::size_t i = 0; i < slopes.size(); ++i) {
      if (ranges_[i].most_um == 0) continue;
      std::vector<float>& thickness_um = map.layers[i].thickness_um;
      std::vector<float> kept = thickness_um;
      parallel_for(kept.size(), [&](std::size_t site) { thickness_um[site] = ranges_[i].moved(kept[site], probe); });
      const std::vector<V3f> beside = errors_of(map);
      parallel_for(kept.size(), [&](std::size_t site) { slopes[i][site] = (beside[site] - errors[site]) / probe; });
      thickness_um = std::move(kept);
    }
    return slopes;
  }

  /// With J the slopes, it solves (JᵀJ + λ) d = -Jᵀe - p u through the 3 x 3 matrix JJᵀ + λ.
  void step(std::vector<Layer>& layers, const std::vector<Layer>& likely, const std::vector<std::vector<V3f>>& slopes,
            std::size_t site, const V3f& error, float damping) const {
    constexpr float longest_step = 1.5F;
    const float stiffness = square(thickness_price) + damping;
    std::array<float, max_layers> pulls{};
    std::array<float, max_layers> steps{};
    std::array<bool, max_layers> is_stopped{};
    for (std::size_t i = 0; i < layers.size(); ++i) {
      pulls[i] = square(thickness_price) / stiffness *
                 ranges_[i].distance(layers[i].thickness_um[site], likely[i].thickness_um[site]);
    }
    // A second pass leaves out the layers that the first would take below nothing.
    for (int pass = 0; pass < 2; ++pass) {
      Imath::M33d normal = Imath::M33d() * stiffness;
      V3d lack(-error);
      for (std::size_t i = 0; i < layers.size(); ++i) {
        const V3d slope(slopes[i][site]);
        lack -= slope * (is_stopped[i] ? steps[i] : pulls[i]);
        if (!is_stopped[i]) normal += Imath::outerProduct(slope, slope);
      }
      const V3f weights(lack * normal.inverse());
      for (std::size_t i = 0; i < layers.size(); ++i) {
        if (is_stopped[i]) continue;
        const float to_nothing = ranges_[i].distance(layers[i].thickness_um[site], 0);
        steps[i] = std::max(pulls[i] + slopes[i][site].dot(weights), to_nothing);
        is_stopped[i] = steps[i] == to_nothing;
      }
    }
    for (std::size_t i = 0; i < layers.size(); ++i) {
      float& thickness_um = layers[i].thickness_um[site];
      if (steps[i] != 0)
        thickness_um = ranges_[i].moved(thickness_um, std::clamp(steps[i], -longest_step, longest_step));
    }
  }

  const SurfaceMap& surface_;
  Evaluator evaluator_;
  std::span<const std::optional<Lab>> wanted_;
  Journal& journal_;
  std::vector<LayerRange> ranges_;
};

}  // namespace

ThicknessMap placed_layers(Growth& growth, double years, const PreparedSurface& surface,
                           std::span<const std::optional<Lab>> colours, Journal& journal) {
  LayerPlacer placer(surface, colours, journal);
  ThicknessMap map = placer.choose_paces(growth, years);
  placer.refine(map);
  return map;
}

}  // namespace patina
