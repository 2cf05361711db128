#include "path_tracer.h"

#include <bit>

#include "subsurface.h"

namespace patina {
namespace {

template <class Visit>
void for_each_lane(std::uint32_t lanes, const Visit& visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(std::countr_zero(lanes));
}

constexpr std::uint32_t lane_bit(int lane) {
  return std::uint32_t{1} << lane;
}

/// Veach's power heuristic: the weight of a sample drawn with density `own`, which `other` might have drawn too.
float power_weight(float own, float other) {
  return 1 / (1 + square(other / own));
}

V3f weighted_light(const Environment::Light& light, float surface_density) {
  return light.radiance * (power_weight(light.density, surface_density) / light.density);
}

/// After a broad bounce, later surfaces count as rough too, which turns a caustic of the sun from fireflies into a
/// glow (Kaplanyan and Dachsbacher 2013). GGX's peak density is 1 / (4 pi alpha²); this gives half that alpha.
float roughness_after(float density) {
  return std::min(std::sqrt(0.5F / std::sqrt(4 * pi * density)), 0.5F);
}

}  // namespace

PathTracer::PathTracer(const Shot& shot, const Skin& skin, Sampling sampling)
    : shot_(shot),
      skin_(skin),
      sampling_(sampling),
      ground_height_(shot.options.light.no_ground ? unlimited : shot.scene.ground_height()) {
  if (sampling == Sampling::sequence) {
    std::ranges::transform(skin.map.palettes, std::back_inserter(fixed_mixtures_), fixed_mixture);
  }
}

/// Moves the walkers to their next stops, and returns those that have one.
std::uint32_t PathTracer::advance(std::uint32_t lanes) {
  std::uint32_t stopped = 0;
  std::uint32_t traced = 0;
  rays_.reach.fill(-1);
  for_each_lane(lanes, [&](int lane) {
    Walker& walker = walkers_[lane];
    if (walker.stop == Stop::way_out) {
      stopped |= lane_bit(lane);
      return;
    }
    const Ray& ray = walker.ray;
    if (ray.direction.y < -1e-6F && ray.origin.y > ground_height_) {
      stopped |= lane_bit(lane);
      walker.stop = Stop::ground;
      walker.point.position = ray.origin + ray.direction * ((ground_height_ - ray.origin.y) / ray.direction.y);
      walker.point.position.y = ground_height_;
    }
    if (shot_.scene.may_hit(ray)) {
      traced |= lane_bit(lane);
      rays_.set(lane, ray);
    }
  });
  if (traced == 0) return stopped;

  const std::array<Hit, packet_size> hits = shot_.scene.tracer().intersect(rays_);
  for_each_lane(traced, [&](int lane) {
    if (!hits[lane]) return;
    Walker& walker = walkers_[lane];
    stopped |= lane_bit(lane);
    walker.stop = Stop::mesh;
    walker.hit = hits[lane];
    walker.point = shot_.scene.point_at(walker.hit, walker.ray.direction);
  });
  return stopped;
}

/// Draws a direction to the light for each walker, and returns those that it reaches.
std::uint32_t PathTracer::find_light(std::uint32_t lanes, const PacketSamples::Pairs& u) {
  std::uint32_t lit = 0;
  bool is_any_traced = false;
  rays_.reach.fill(-1);
  for_each_lane(lanes, [&](int lane) {
    const Walker& walker = walkers_[lane];
    const Environment::Light& light = lights_[lane] = shot_.environment.sample(u[lane]);
    if (!(light.density > 0) || (light.direction.y <= 0 && ground_height_ != unlimited)) return;
    Ray ray{walker.point.position, light.direction};
    if (walker.stop != Stop::ground) {
      const Translucency& base = skin_.map.palettes[walker.point.part].translucency;
      const bool is_sheet = walker.stop == Stop::mesh && base.share > 0 && !base.is_solid();
      if (walker.point.normal.dot(light.direction) <= 0 && !is_sheet) return;
      ray = shot_.scene.leaving(walker.point, light.direction);
    }
    lit |= lane_bit(lane);
    if (shot_.scene.may_hit(ray)) {
      is_any_traced = true;
      rays_.set(lane, ray);
    }
  });
  return is_any_traced ? lit & ~shot_.scene.tracer().occluded(rays_) : lit;
}

/// Sends a walker on, and notes the sky that it will see if nothing is in the way.
void PathTracer::aim(int lane, const V3f& direction, float density) {
  Walker& walker = walkers_[lane];
  walker.ray = walker.stop == Stop::ground ? Ray{walker.point.position, direction}
                                           : shot_.scene.leaving(walker.point, direction);
  const Environment::Light sky = shot_.environment.along(direction);
  packet_.paths[lane].vertices.back().sky = sky.radiance * power_weight(density, sky.density);
}

bool PathTracer::scatter_matte(int lane, bool is_lit, const Draws& draws) {
  Walker& walker = walkers_[lane];
  Path& path = packet_.paths[lane];
  PathVertex& vertex = path.vertices.back();
  const bool is_ground = walker.stop == Stop::ground;
  const V3f normal = is_ground ? V3f(0, 1, 0) : walker.point.normal;
  vertex.weight = is_ground ? shot_.options.light.ground.rgb : V3f(1);

  const Environment::Light& light = lights_[lane];
  const float shape = normal.dot(light.direction) / pi;
  const V3f open = shape > 0 && light.density > 0 ? vertex.weight * weighted_light(light, shape) * shape : V3f(0);
  if (is_lit) vertex.light = open;

  const V3f local = sample_cosine_power(1, draws.direction);
  aim(lane, is_ground ? V3f(local.x, local.z, local.y) : Frame(normal).to_world(local), std::max(local.z, 1e-6F) / pi);
  if (depth_ == 0) path.unshadowed = open + vertex.weight * vertex.sky;
  walker.stop = Stop::ground;
  walker.least_roughness = roughness_after(0);
  walker.throughput *= vertex.weight;
  return true;
}

bool PathTracer::scatter_on_mesh(int lane, bool is_lit, const Draws& draws, const PacketSamples& samples) {
  Walker& walker = walkers_[lane];
  PathVertex& vertex = packet_.paths[lane].vertices.back();
  const MeshPoint& point = walker.point;
  const V3f to_viewer = -walker.ray.direction;
  const Frame frame(skin_.normal_at(point, to_viewer));
  const View view(frame.to_local(to_viewer));
  const Palette& palette = skin_.map.palettes[point.part];

  Glance* glance = nullptr;
  Appearance appearance;
  if (sampling_ == Sampling::sequence && point.has_sites()) {
    vertex.glance = static_cast<int>(packet_.glances.size());
    glance = &packet_.glances.emplace_back(
        Glance{point.blend, frame.z, point.side, walker.least_roughness, to_viewer, view});
  } else {
    appearance = point.has_sites() ? skin_.appearance_at(point.blend) : shot_.scene.own_look(walker.hit);
    appearance.roughness = std::max(appearance.roughness, walker.least_roughness);
  }
  const LobeMixture mixture = glance ? fixed_mixtures_[point.part] : fitted_mixture(appearance, palette, view);
  const auto reflected = [&](const V3f& direction, const V3f& wi, std::optional<Glance::Way> Glance::*way) {
    const Bounce bounce(palette, view.wo, wi);
    if (glance == nullptr) return reflect(appearance, view, bounce);
    (glance->*way).emplace(Glance::Way{direction, bounce});
    return V3f(1);
  };

  const bool is_solid = palette.translucency.is_solid();
  const Environment::Light& light = lights_[lane];
  if (const V3f wi = frame.to_local(light.direction); is_lit && (wi.z > 0 || !is_solid)) {
    vertex.light =
        reflected(light.direction, wi, &Glance::to_light) * weighted_light(light, mixture.density(view.wo, wi));
  }

  const std::optional<V3f> wi = mixture.sample(view.wo, draws.lobe, draws.direction);
  const float density = wi ? mixture.density(view.wo, *wi) : 0;
  if (!wi || !(density > 1e-8F)) return false;
  const V3f direction = frame.to_world(*wi);
  vertex.weight = reflected(direction, *wi, &Glance::onward) / density;
  // A sequence's roulette may not know the reflectance, so it takes a typical one.
  walker.throughput *= glance ? V3f(0.7F) : vertex.weight;
  walker.least_roughness = std::max(walker.least_roughness, roughness_after(density));
  if (wi->z < 0 && is_solid) {
    const WalkExit exit =
        walk_beneath(shot_.scene, point, direction, palette.translucency.mean_free_path_m, samples.key(lane, depth_));
    vertex.weight *= exit.weight;
    walker.point = exit.point;
    walker.stop = Stop::way_out;
  } else {
    aim(lane, direction, density);
  }
  return true;
}

/// Russian roulette, for the light that a path would gather from its next stop on.
bool PathTracer::survives(int lane, float u) {
  Walker& walker = walkers_[lane];
  const float chance = 4 * std::max({walker.throughput.x, walker.throughput.y, walker.throughput.z});
  if (chance >= 1 || depth_ < 2 || walker.stop == Stop::way_out) return true;
  if (u >= chance) return false;
  walker.throughput /= chance;
  packet_.paths[lane].vertices.back().weight /= chance;
  return true;
}

const PathPacket& PathTracer::trace(int x, int y, const PacketSamples& samples, int count) {
  const std::array<Ray, packet_size> camera_rays = shot_.camera_rays(x, y, samples);
  packet_.count = count;
  packet_.glances.clear();
  for (int lane = 0; lane < count; ++lane) {
    Walker& walker = walkers_[lane];
    walker.ray = camera_rays[lane];
    walker.stop = Stop::ground;
    walker.throughput = V3f(1);
    walker.least_roughness = 0;
    packet_.paths[lane].first_hit = FirstHit::nothing;
    packet_.paths[lane].vertices.clear();
  }

  std::uint32_t lanes = lane_bit(count) - 1;
  for (depth_ = 0; (lanes = advance(lanes)) != 0; ++depth_) {
    const PacketSamples::Pairs choices = samples.pairs(3 * depth_ + 1);
    for_each_lane(lanes, [&](int lane) {
      Path& path = packet_.paths[lane];
      const Stop stop = walkers_[lane].stop;
      if (depth_ == 0) {
        path.first_hit = stop == Stop::mesh ? FirstHit::mesh : FirstHit::ground;
        return;
      }
      path.vertices.back().sky = V3f(0);
      const bool is_too_deep = depth_ > shot_.options.bounces && stop != Stop::way_out;
      if (is_too_deep || !survives(lane, choices.y[lane])) lanes &= ~lane_bit(lane);
    });
    if (lanes == 0) break;

    const std::uint32_t lit = find_light(lanes, samples.pairs(3 * depth_ + 2));
    const PacketSamples::Pairs directions = samples.pairs(3 * depth_ + 3);
    for_each_lane(lanes, [&](int lane) {
      packet_.paths[lane].vertices.emplace_back();
      const Draws draws{directions[lane], choices.x[lane]};
      const bool is_lit = (lit & lane_bit(lane)) != 0;
      const bool goes_on = walkers_[lane].stop == Stop::mesh ? scatter_on_mesh(lane, is_lit, draws, samples)
                                                             : scatter_matte(lane, is_lit, draws);
      if (!goes_on) lanes &= ~lane_bit(lane);
    });
  }
  return packet_;
}

}  // namespace patina
