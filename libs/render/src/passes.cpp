#include "passes.h"

#include "patina/core/parallel.h"

namespace patina {
namespace {

/// A mean of several points would lie on no surface, so these two passes hold one.
void set_point(const Shot& shot, int x, int y, const V3f& position, Passes& passes) {
  std::copy_n(&position.x, 3, passes.position.at(x, y));
  if (!shot.next_camera.is_parallel && !(shot.next_camera.depth_of(position) > 0)) return;
  const V2f motion =
      (shot.next_camera.film_of(position) - shot.camera.film_of(position)) * V2f(shot.size.width, shot.size.height) / 2;
  std::copy_n(&motion.x, 2, passes.motion.at(x, y));
}

}  // namespace

Passes trace_passes(const Shot& shot, const SurfaceShader& shader, const ShadingCache& shading,
                    const ThicknessMap& thickness) {
  const int width = shot.size.width;
  const int height = shot.size.height;
  Passes passes{Image(width, height, 3), Image(width, height, 3), Image(width, height, 1),
                Image(width, height, 3), Image(width, height, 2), {}};
  std::vector<Image*> layers;
  layers.reserve(thickness.layers.size());
  for (const Layer& layer : thickness.layers)
    layers.push_back(&(passes.thickness[layer.name] = Image(width, height, 1)));
  const int samples = shot.options.samples.value_or(packet_size);
  const int count = std::min(samples, packet_size);

  const auto is_on_model = [&](const Hit& hit) { return shot.set.role_of(shot.model.part_of(hit)) == PartRole::model; };
  const auto add_hit = [&](int x, int y, const V3f& direction, const Hit& hit) {
    const MeshPoint point = shading.seen_at(shot.model, hit, direction);
    const auto [appearance, normal] = shading.at(shot.model, point, -direction);
    const V3f colour = albedo(appearance, shading.palettes[point.part]);
    for (int c = 0; c < 3; ++c) {
      passes.albedo.at(x, y)[c] += colour[c] / count;
      passes.normal.at(x, y)[c] += normal[c] / count;
    }
    float& nearest = *passes.depth.at(x, y);
    const float depth = hit.distance * direction.dot(shot.camera.forward);
    if (nearest == 0 || depth < nearest) {
      nearest = depth;
      set_point(shot, x, y, point.position, passes);
    }
    return SurfacePatch{point.triangle, point.weights, 2 * shot.camera.width_at(depth) / width};
  };

  const auto trace_row = [&](int y) {
    // One patch a pixel gives the thicknesses, and counts for all the paths that hit.
    std::vector<SurfacePatch> patches;
    std::vector<std::pair<int, float>> covers;
    for (int x = 0; x < width; ++x) {
      RayPacket rays;
      Scalars light_turns;
      shot.aim_through(x, y, PacketSamples(shot.noise_seed, x, y, 0, samples), rays, light_turns);
      std::array<Hit, packet_size> hits;
      LaneSet lanes = shot.model.intersect(rays, lane_bit(count) - 1, Beam::narrow, hits);
      for_each_lane(lanes, [&](int lane) { lanes &= ~(is_on_model(hits[lane]) ? 0 : lane_bit(lane)); });
      if (lanes == 0) continue;
      SurfacePatch& patch = patches.emplace_back();
      for_each_lane(lanes, [&](int lane) { patch = add_hit(x, y, triple_at(rays.direction, lane), hits[lane]); });
      const Ray centre = shot.camera.ray(shot.pixel_centre(x, y));
      if (const Hit hit = shot.model.tracer().intersect(centre); hit && is_on_model(hit))
        set_point(shot, x, y, shot.model.place_of(hit, centre.direction).position, passes);
      covers.emplace_back(x, static_cast<float>(std::popcount(lanes)) / count);
    }
    if (layers.empty()) return;
    std::vector<PatchShade> shades(patches.size());
    std::vector<float> thickness_um(patches.size() * layers.size());
    shader.shade(patches, shades, {}, thickness_um);
    for (std::size_t i = 0; i < thickness_um.size(); ++i) {
      const auto [x, cover] = covers[i / layers.size()];
      *layers[i % layers.size()]->at(x, y) = thickness_um[i] * cover;
    }
  };
  parallel_for(height, trace_row, 2);
  return passes;
}

}  // namespace patina
