#include "runoff/droplets.h"

#include <numeric>

#include "patina/core/parallel.h"
#include "patina/core/random.h"
#include "patina/mesh/measures.h"
#include "rain.h"

namespace patina {

std::vector<Droplet> rain_droplets(Baking& baking, std::size_t count) {
  const Mesh& mesh = baking.mesh;
  const Tracer& tracer = baking.tracer();
  std::vector<double> area_so_far(mesh.triangles.size());
  parallel_for(area_so_far.size(),
               [&](std::size_t t) { area_so_far[t] = ages(mesh, t) ? area_vector(mesh, t).length() : 0; });
  std::partial_sum(area_so_far.begin(), area_so_far.end(), area_so_far.begin());

  // Points spread evenly over the surface each look up along one direction of the rain.
  constexpr std::size_t trials_a_droplet = 8;
  std::vector<Droplet> trials(count * trials_a_droplet);
  const double trial_area = area_so_far.back() / static_cast<double>(trials.size());
  const auto try_point = [&](std::size_t i) {
    const std::uint32_t key = random_bits(name_key("rain"), i);
    const double place = (static_cast<double>(i) + 0.5) * trial_area;
    const auto triangle =
        static_cast<std::uint32_t>(std::ranges::upper_bound(area_so_far, place) - area_so_far.begin());
    // The place within the triangle's area picks a line across it, and the golden ratio spreads points along those.
    const double before = triangle > 0 ? area_so_far[triangle - 1] : 0;
    const auto out = static_cast<float>(std::sqrt((place - before) / (area_so_far[triangle] - before)));
    const auto across = static_cast<float>(std::fmod(static_cast<double>(i + 1) * std::numbers::phi, 1.0));
    const V2f weights(out * across, out * (1 - across));

    const SkySample rain = rain_sample(baking, random_unit(key, 0), random_unit(key, 1));
    const V3f face(area_vector(mesh, triangle).normalized());
    const float caught = face.dot(rain.direction) * rain.weight;
    const V3f origin = tracer.lift(interpolate(mesh.positions, mesh.triangles[triangle], weights), face);
    if (caught <= 0 || tracer.occluded({origin, rain.direction})) return;
    trials[i] = {
        {triangle, weights}, caught * static_cast<float>(trial_area), V3f(0, 1, 0) - rain.direction * rain.weight, key};
  };
  parallel_for(trials.size(), try_point, 1024);

  // Droplets are dealt out by the square root of the water. So few are followed for the sake of a trace, and yet a wall
  // that catches little gets enough of them not to look spotted.
  double total = 0;
  for (const Droplet& trial : trials) total += std::sqrt(trial.water_m2);
  const double share = total / static_cast<double>(count);
  std::vector<Droplet> droplets;
  double gathered = share / 2;
  for (Droplet trial : trials) {
    const float root = std::sqrt(trial.water_m2);
    gathered += root;
    trial.water_m2 = static_cast<float>(share * root);
    for (; gathered > share; gathered -= share) {
      trial.key = mix_bits(trial.key);
      droplets.push_back(trial);
    }
  }
  return droplets;
}

}  // namespace patina
