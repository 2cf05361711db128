#include "path_tracer.h"

#include "lobe_choice.h"
#include "patina/core/random.h"
#include "subsurface.h"

namespace patina {
namespace {

/// After a broad bounce, later surfaces count as rough too, which turns a caustic of the sun from fireflies into a
/// glow (Kaplanyan and Dachsbacher 2013). GGX's peak density is 1 / (4 pi alpha²); this gives half that alpha.
float roughness_after(float density) {
  return std::min(std::sqrt(0.5F / std::sqrt(4 * pi * density)), 0.5F);
}

/// A smooth backdrop shows noise that a model would hide.
constexpr float roughness_after_ground = 0.7F;

/// Paths start with a leaning to highlights, because light samples serve a crust better than they do a mirror.
constexpr float first_shine = 0.74F;

/// A sequence's roulette may not know the reflectance, so it takes that of a typical crust or metal.
float typical_reflectance(float shine) {
  return mix(0.3F, 0.9F, shine);
}

/// The specular lobe's share of `whole`, which is all that the appearance reflects.
V3f specular_share_of(const V3f& whole, Appearance appearance, const View& view, const Bounce& bounce) {
  appearance.diffuse = V3f(0);
  const V3f specular = reflect(appearance, view, bounce);
  const auto share = [&](int c) { return whole[c] > 0 ? saturate(specular[c] / whole[c]) : 0; };
  return {share(0), share(1), share(2)};
}

}  // namespace

PathTracer::PathTracer(const Shot& shot, const ShadingCache& shading, const FrameBatch* batch)
    : shot_(shot),
      shading_(shading),
      batch_(batch),
      ground_height_(shot.options.light.no_ground ? unlimited : shot.model.ground_height()) {
  if (batch != nullptr) {
    std::ranges::transform(shading.palettes, std::back_inserter(fixed_mixtures_), fixed_mixture);
  }
}

MeshPoint PathTracer::point_of(int lane) const {
  const V3f direction = triple_at(rays_.direction, lane);
  return depth_ == 0 ? shading_.seen_at(shot_.model, hits_[lane], direction)
                     : shot_.model.point_at(hits_[lane], direction);
}

/// Lets rays go on through the panes that they have hit, by chance. Returns those that still hit the mesh.
LaneSet PathTracer::pass_panes(LaneSet on_mesh, const PacketSamples& samples) {
  const TracedMesh& model = shot_.model;
  const Scalars first_choices = samples.pairs(-1 - depth_).x;
  Triples& weights = depth_ == 0 ? packet_.filter : packet_.depths[depth_ - 1].weight;
  for_each_lane(on_mesh, [&](int lane) {
    for (int panes = 0; panes < most_panes && hits_[lane]; ++panes) {
      const MeshPoint point = point_of(lane);
      if (!model.is_pane(point.part)) return;
      const Pane pane(model, shading_, point);
      const float choice = panes == 0 ? first_choices[lane] : random_unit(samples.key(lane, -1 - depth_), panes);
      if (choice >= pane.chance) return;
      set_triple(weights, lane, triple_at(weights, lane) * pane.tint);
      if (depth_ == 0) packet_.filtered |= lane_bit(lane);
      hits_[lane] = model.tracer().intersect(
          {model.tracer().lift(point.position, -point.face_normal), triple_at(rays_.direction, lane)});
    }
    if (!hits_[lane]) on_mesh &= ~lane_bit(lane);
  });
  return on_mesh;
}

/// Follows the rays of `lanes`, and returns those that come to a stop.
LaneSet PathTracer::advance(LaneSet lanes, const PacketSamples& samples) {
  const LaneSet flying = lanes & ~coming_out_;
  LaneSet on_mesh = shot_.model.intersect(rays_, flying, depth_ == 0 ? Beam::narrow : Beam::wide, hits_);
  if (shot_.model.has_panes()) on_mesh = pass_panes(on_mesh, samples);
  on_catcher_ = 0;
  const LaneSet ended = shot_.set.empty() || depth_ > 1 ? 0
                        : depth_ == 0                   ? see_set(on_mesh)
                                                        : leave_plate(flying, on_mesh);
  on_mesh &= ~ended;
  on_ground_ = land_rays(ground_height_, flying & ~(on_mesh | ended), rays_) | on_catcher_;
  if (depth_ == 0) {
    packet_.on_mesh = on_mesh;
    packet_.on_ground = on_ground_;
  } else {
    packet_.depths[depth_ - 1].open = flying & ~(on_mesh | on_ground_);
  }
  return on_mesh | on_ground_ | coming_out_;
}

/// Russian roulette, for the light that the paths would gather from their new stops on.
LaneSet PathTracer::survivors(LaneSet lanes, const Scalars& u) {
  if (depth_ > shot_.options.bounces) return coming_out_;
  Vertices& last = packet_.depths[depth_ - 1];
  for_each_lane(lanes, [&](int lane) {
    const V3f weight = triple_at(last.weight, lane);
    float& throughput = throughputs_[lane];
    throughput *=
        has_lane(last.glancing, lane) ? typical_reflectance(shines_[lane]) : std::max({weight.x, weight.y, weight.z});
    // A first bounce to or from the ground always goes on, since its noise would show.
    const float chance = depth_ > 1                                       ? 3 * throughput
                         : has_lane(on_ground_ | packet_.on_ground, lane) ? 1
                                                                          : 0.25F + 1.6F * throughput;
    if (chance >= 1 || has_lane(coming_out_, lane)) return;
    if (u[lane] < chance) {
      throughput /= chance;
      set_triple(last.weight, lane, weight / chance);
    } else {
      lanes &= ~lane_bit(lane);
    }
  });
  return lanes;
}

/// Finds the points of the mesh that `lanes` have hit.
void PathTracer::arrive(LaneSet lanes) {
  for_each_lane(lanes, [&](int lane) {
    Walker& walker = walkers_[lane] = {point_of(lane), -triple_at(rays_.direction, lane)};
    shading_.prefetch(walker.point);
    if (depth_ == 0) packet_.parts[lane] = walker.point.part;
    if (shot_.model.has_panes() && shot_.model.is_pane(walker.point.part))
      walker.pane = Pane(shot_.model, shading_, walker.point);
  });
}

/// A turntable's light goes round with its camera, even while the shutter is open.
void PathTracer::turn_with_light(Triples& directions, float sign) const {
  if (shot_.moments.empty() || shot_.moments.front().turn == 0) return;
  for (int lane = 0; lane < packet_size; ++lane) {
    const float angle = sign * light_turns_[lane];
    set_triple(directions, lane, turned(triple_at(directions, lane), std::cos(angle), std::sin(angle)));
  }
}

/// Draws a direction to the light for each lane, and returns those that it reaches.
LaneSet PathTracer::find_light(LaneSet lanes, const SamplePairs& u) {
  shot_.environment.sample(u, lights_);
  turn_with_light(lights_.direction, 1);
  shadow_rays_.origin = rays_.origin;
  shadow_rays_.direction = lights_.direction;
  for_each_lane(lanes & ~on_ground_, [&](int lane) {
    const MeshPoint& point = walkers_[lane].point;
    const V3f direction = triple_at(lights_.direction, lane);
    const Translucency& base = shading_.palettes[point.part].translucency;
    if (point.normal.dot(direction) > 0 || (base.share > 0 && !base.is_solid())) {
      set_triple(shadow_rays_.origin, lane, shot_.model.start_of(point, direction));
    } else {
      lanes &= ~lane_bit(lane);
    }
  });
  const LaneSet blocked = shot_.model.occluded(shadow_rays_, lanes);
  Vertices& at = vertices();
  at.dimmed = shot_.model.has_panes() ? lanes & blocked : 0;
  for_each_lane(at.dimmed, [&](int lane) {
    const Ray ray{triple_at(shadow_rays_.origin, lane), triple_at(shadow_rays_.direction, lane)};
    set_triple(at.through_panes, lane, light_through(shot_.model, shading_, ray));
  });
  return (lanes & ~blocked) | at.dimmed;
}

/// Sends a path on from the mesh, by a ray or by a walk beneath the surface.
void PathTracer::go_on(int lane, const V3f& direction, bool goes_through, const PacketSamples& samples) {
  Walker& walker = walkers_[lane];
  const MeshPoint& point = walker.point;
  const Translucency& base = shading_.palettes[point.part].translucency;
  if (goes_through && base.is_solid()) {
    const MeshPoint exit =
        walk_beneath(shot_.model, point, direction, base.mean_free_path_m, samples.key(lane, depth_));
    walker = {exit, exit.normal};
    coming_out_ |= lane_bit(lane);
    return;
  }
  // A smooth or tilted normal can send a reflection into its own triangle, where it would be lost. It is mirrored out.
  const float sunk = goes_through ? 0 : std::min(direction.dot(point.face_normal), 0.0F);
  const V3f way = direction - point.face_normal * (2 * sunk);
  set_triple(rays_.origin, lane, shot_.model.start_of(point, way));
  set_triple(rays_.direction, lane, way);
}

/// Returns whether the path goes on.
[[gnu::flatten]] bool PathTracer::scatter_on_mesh(int lane, const V2f& u, const PacketSamples& samples) {
  Vertices& at = vertices();
  const auto& [point, to_viewer, pane] = walkers_[lane];
  const bool comes_out = has_lane(coming_out_, lane);
  coming_out_ &= ~lane_bit(lane);
  ShadingCache::Spot spot =
      comes_out ? ShadingCache::Spot{{.diffuse = V3f(1)}, point.normal} : shading_.at(shot_.model, point, to_viewer);
  const Frame frame(spot.normal);
  const View view(frame.to_local(to_viewer));
  const Palette& palette = comes_out ? matte_ : shading_.palettes[point.part];
  float& least_roughness = least_roughnesses_[lane];

  if (shot_.model.glows() && !comes_out && shot_.model.material_of(point.part).emission != V3f(0)) {
    at.glowing |= lane_bit(lane);
    set_triple(at.glow, lane, shot_.model.source_at(point).emission * (pane.gain * shading_.bare(point)));
  }
  const float gain = pane.gain;

  Glance* glance = nullptr;
  Appearance& appearance = spot.appearance;
  appearance.diffuse *= pane.matte;
  appearance.roughness = std::max(appearance.roughness, least_roughness);
  if (batch_ != nullptr && point.has_entry() && !comes_out) {
    at.glancing |= lane_bit(lane);
    at.glances[lane] = static_cast<int>(packet_.glances.size());
    glance = &packet_.glances.emplace_back(Glance{point.entry, frame.z, point.side, least_roughness, to_viewer, view});
  }
  const LobeMixture mixture = glance ? leaning(fixed_mixtures_[point.part], palette.is_metal ? shines_[lane] : 0.5F)
                                     : fitted_mixture(appearance, palette, view);
  const auto reflected = [&](const V3f& direction, const V3f& wi, std::optional<Glance::Way> Glance::*way) {
    const Bounce bounce(palette, view.wo, wi);
    if (glance != nullptr) {
      (glance->*way).emplace(Glance::Way{direction, bounce});
      return V3f(1);
    }
    const V3f whole = reflect(appearance, view, bounce);
    if (depth_ == 0 && shot_.has_passes) {
      set_triple(way == &Glance::onward ? packet_.specular_onward : packet_.specular_to_light, lane,
                 specular_share_of(whole, appearance, view, bounce));
    }
    return whole * gain;
  };

  if (has_lane(at.lit, lane)) {
    const V3f direction = triple_at(lights_.direction, lane);
    const V3f wi = frame.to_local(direction);
    const float own = lights_.density[lane];
    // Veach's power heuristic, over the light's density.
    const float weight = own / (square(own) + square(mixture.density(view.wo, wi)) + 1e-30F);
    const bool can_reach = wi.z > 0 || !palette.translucency.is_solid();
    const V3f light = triple_at(lights_.radiance, lane) * weight;
    set_triple(at.light, lane, can_reach ? reflected(direction, wi, &Glance::to_light) * light : V3f(0));
  }

  const std::optional<V3f> wi = sample_evenly(mixture, view.wo, u);
  const float density = wi ? mixture.density(view.wo, *wi) : 0;
  if (!wi || !(density > 1e-8F)) {
    set_triple(at.weight, lane, V3f(0));
    return false;
  }
  const V3f direction = frame.to_world(*wi);
  set_triple(at.weight, lane, reflected(direction, *wi, &Glance::onward) * (1 / density));
  densities_[lane] = density;
  if (glance != nullptr) shines_[lane] = glossy_chance(mixture, *wi, density);
  least_roughness = std::max(least_roughness, roughness_after(density));
  go_on(lane, direction, wi->z < 0, samples);
  return true;
}

const PathPacket& PathTracer::trace(int x, int y, const PacketSamples& samples, LaneSet lanes) {
  shot_.aim_through(x, y, samples, rays_, light_turns_);
  for (Scalars& channel : ground_albedo_) channel.fill(1);
  throughputs_.fill(1);
  shines_.fill(first_shine);
  least_roughnesses_.fill(0);
  coming_out_ = packet_.glancing = packet_.filtered = 0;
  for (Scalars& channel : packet_.filter) channel.fill(1);
  packet_.glances.clear();

  for (depth_ = 0; (lanes = advance(lanes, samples)) != 0; ++depth_) {
    if (depth_ > 0 && (lanes = survivors(lanes, samples.pairs(3 * depth_ + 1).x)) == 0) break;
    if (depth_ == 1) {
      for_each_lane(lanes & packet_.on_ground, [&](int lane) {
        least_roughnesses_[lane] = roughness_after_ground;
        throughputs_[lane] = 0.25F;
      });
    }
    arrive(lanes & ~(on_ground_ | coming_out_));

    if (depth_ == static_cast<int>(packet_.depths.size())) packet_.depths.emplace_back();
    Vertices& at = vertices();
    at.present = lanes;
    at.glancing = at.glowing = 0;
    at.lit = find_light(lanes, samples.pairs(3 * depth_ + 2));
    const SamplePairs directions = samples.pairs(3 * depth_ + 3);
    scatter_on_ground(ground_albedo_, lights_, directions, at.light, rays_.direction, densities_);
    if (depth_ == 0 && !shot_.set.empty()) scatter_on_set(directions);
    at.weight = ground_albedo_;
    if (depth_ > 0) {
      for_each_lane(lanes & on_ground_, [&](int lane) { least_roughnesses_[lane] = roughness_after_ground; });
    }
    for_each_lane(lanes & ~on_ground_, [&](int lane) {
      if (!scatter_on_mesh(lane, {directions.x[lane], directions.y[lane]}, samples)) lanes &= ~lane_bit(lane);
    });
    packet_.glancing |= at.glancing;
    alignas(64) Triples unturned = rays_.direction;
    turn_with_light(unturned, -1);
    shot_.environment.look_along(unturned, densities_, at.sky, ground_albedo_);
  }
  packet_.depth_count = depth_;
  return packet_;
}

}  // namespace patina
