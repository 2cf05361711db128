#include "radiance.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "radiance_simd.cpp"
#include <hwy/foreach_target.h>

#include "lanes_simd.h"

HWY_BEFORE_NAMESPACE();
namespace patina::HWY_NAMESPACE {

/// The last term of the formula of paths.h, with `share` for f(onward) weight.
HWY_INLINE Floats3 from_onward(const Floats3& share, const Floats3& sky, const Floats3& next, int depth, float limit) {
  Floats3 bounced = share * next;
  if (depth == 0) bounced = bounced * (all(3 * limit) / hn::Max(bounced.x + bounced.y + bounced.z, all(3 * limit)));
  return share * sky + bounced;
}

HWY_INLINE void add_to(Triples& sums, int first, const Floats3& values) {
  store(load(sums, first) + values, sums, first);
}

void sum_by_path(const PathPacket& paths, float limit, bool with_specular, RadianceSums& sums, Triples& unshadowed) {
  for (int i = 0; i < packet_size; i += lane_step) {
    Floats3 radiance = all(V3f(0));
    for (int depth = paths.depth_count; depth-- > 0;) {
      const Vertices& at = paths.depths[depth];
      Floats3 light = only(flags_of(at.lit & ~at.dimmed, i), load(at.light, i));
      if (at.dimmed != 0) light = light + only(flags_of(at.dimmed, i), load(at.light, i) * load(at.through_panes, i));
      const Floats3 onward = from_onward(only(flags_of(at.present, i), load(at.weight, i)),
                                         only(flags_of(at.open, i), load(at.sky, i)), radiance, depth, limit);
      radiance = light + onward;
      if (depth == 0 && with_specular) {
        const Floats3 specular = light * load(paths.specular_to_light, i) + onward * load(paths.specular_onward, i);
        add_to(sums.specular, i, only(flags_of(paths.on_mesh & ~paths.glancing, i), specular * load(paths.filter, i)));
      }
      if (at.glowing != 0) radiance = radiance + only(flags_of(at.glowing, i), load(at.glow, i));
    }
    radiance = radiance * load(paths.filter, i);
    const LaneSet fixed = ~paths.glancing;
    add_to(sums.mesh, i, only(flags_of(paths.on_mesh & fixed, i), radiance));
    add_to(sums.ground, i, only(flags_of(paths.on_ground & fixed, i), radiance));
    const Vertices& first = paths.depths.front();
    add_to(unshadowed, i, only(flags_of(paths.on_ground, i), load(first.light, i) + load(first.sky, i)));
  }
}

using FrameFields = std::array<Scalars, FrameBatch::field_count>;

/// With a capacity below the batch's size, the spare lanes hold other fields' values, and their results are unused.
HWY_INLINE void load_fields(const FrameBatch& batch, Site entry, FrameFields& fields) {
  const hn::Rebind<std::int16_t, FloatTag> stored;
  const std::size_t capacity = batch.capacity();
  const std::int16_t* values = batch.values_of(entry);
  for (std::size_t field = 0; field < fields.size(); ++field) {
    for (int i = 0; i < batch_size; i += lane_step) {
      const Ints whole = hn::PromoteTo(IntTag(), hn::LoadU(stored, values + field * capacity + i));
      store(hn::ConvertTo(FloatTag(), whole) * all(1 / ShadingCache::fixed_one), fields[field], i);
    }
  }
}

HWY_INLINE float at_least(float value, float least) {
  return value > least ? value : least;
}

/// `reflect` for each frame. A frame's relief tilts the normal: that moves the highlight, and scales the diffuse lobes
/// as it would Lambert's. The loop is plain, so that it can call the one `reflect`, and the compiler vectorises it.
[[gnu::flatten]] HWY_NOINLINE void reflect_frames(const FrameFields& fields, const Glance& glance,
                                                  const Glance::Way& way, Triples& HWY_RESTRICT reflected) {
  const View view = glance.view;
  const Bounce level = way.bounce;
  const V3f direction = way.direction;
  const V3f half = (glance.to_viewer + direction).normalized();
  const float above = level.cos_i > 0 ? 1 : 0;
  const float per_cosine = 1 / at_least(level.cos_i, 1e-6F);
  for (int frame = 0; frame < batch_size; ++frame) {
    const auto vector = [&](int first) {
      return V3f(fields[first][frame], fields[first + 1][frame], fields[first + 2][frame]);
    };
    const Appearance appearance{vector(0),
                                vector(3),
                                vector(6),
                                fields[9][frame],
                                at_least(fields[10][frame], glance.least_roughness),
                                fields[11][frame],
                                {fields[12][frame], fields[13][frame], fields[14][frame], fields[15][frame]}};
    V3f normal = glance.normal + vector(16) * glance.side;
    normal *= 1 / std::sqrt(normal.length2() + 1e-12F);
    Bounce bounce = level;
    bounce.cos_i = at_least(normal.dot(direction), 0) * above;
    bounce.sin2_h = normal.cross(half).length2();
    // Near the level's horizon few directions are drawn, so the gain is bounded there.
    const float gain = -at_least(-bounce.cos_i * per_cosine, -4);
    for (float& shape : bounce.shapes) shape *= gain;
    set_triple(reflected, frame, reflect(appearance, view, bounce));
  }
}

/// For each frame, the specular lobe's share of `whole`, which `reflect_frames` gave.
HWY_INLINE void specular_shares(FrameFields fields, const Glance& glance, const Glance::Way& way, const Triples& whole,
                                Triples& shares) {
  constexpr std::size_t diffuse_field = offsetof(Appearance, diffuse) / sizeof(float);
  for (std::size_t c = 0; c < 3; ++c) fields[diffuse_field + c].fill(0);
  reflect_frames(fields, glance, way, shares);
  for (int c = 0; c < 3; ++c) {
    for (int frame = 0; frame < batch_size; ++frame) {
      shares[c][frame] = whole[c][frame] > 0 ? saturate(shares[c][frame] / whole[c][frame]) : 0;
    }
  }
}

/// `specular` is null unless that is wanted.
HWY_INLINE void add_path_to_frames(const PathPacket& paths, int lane, const FrameBatch& batch, float limit,
                                   Triples& sums, Triples* specular) {
  const Floats3 filter = all(triple_at(paths.filter, lane));
  alignas(64) Triples radiance{};
  for (int depth = paths.depth_count; depth-- > 0;) {
    const Vertices& at = paths.depths[depth];
    if (!has_lane(at.present, lane)) continue;
    alignas(64) Triples to_light;
    alignas(64) Triples onward;
    alignas(64) Triples specular_to_light;
    alignas(64) Triples specular_onward;
    const bool is_split = depth == 0 && specular != nullptr;
    const Glance* glance = has_lane(at.glancing, lane) ? &paths.glances[at.glances[lane]] : nullptr;
    const bool varies_to_light = glance != nullptr && glance->to_light;
    const bool varies_onward = glance != nullptr && glance->onward;
    if (varies_to_light || varies_onward) {
      alignas(64) FrameFields fields;
      load_fields(batch, glance->entry, fields);
      if (glance->to_light) reflect_frames(fields, *glance, *glance->to_light, to_light);
      if (glance->onward) reflect_frames(fields, *glance, *glance->onward, onward);
      if (is_split && glance->to_light)
        specular_shares(fields, *glance, *glance->to_light, to_light, specular_to_light);
      if (is_split && glance->onward) specular_shares(fields, *glance, *glance->onward, onward, specular_onward);
    }
    const V3f arriving = has_lane(at.dimmed, lane) ? triple_at(at.through_panes, lane) : V3f(1);
    const Floats3 light = all(has_lane(at.lit, lane) ? triple_at(at.light, lane) * arriving : V3f(0));
    const Floats3 weight = all(triple_at(at.weight, lane));
    const Floats3 sky = all(has_lane(at.open, lane) ? triple_at(at.sky, lane) : V3f(0));
    const Floats3 glow = all(has_lane(at.glowing, lane) ? triple_at(at.glow, lane) : V3f(0));
    for (int i = 0; i < batch_size; i += lane_step) {
      const Floats3 direct = varies_to_light ? light * load(to_light, i) : light;
      const Floats3 further =
          from_onward(varies_onward ? weight * load(onward, i) : weight, sky, load(radiance, i), depth, limit);
      store(glow + (direct + further), radiance, i);
      if (!is_split) continue;
      const Floats3 of_direct =
          varies_to_light ? load(specular_to_light, i) : all(triple_at(paths.specular_to_light, lane));
      const Floats3 of_further = varies_onward ? load(specular_onward, i) : all(triple_at(paths.specular_onward, lane));
      add_to(*specular, i, (direct * of_direct + further * of_further) * filter);
    }
  }
  for (int i = 0; i < batch_size; i += lane_step) add_to(sums, i, load(radiance, i) * filter);
}

void sum_by_frame(const PathPacket& paths, const FrameBatch& batch, float limit, bool with_specular,
                  RadianceSums& sums) {
  for (int lane = 0; lane < packet_size; ++lane) {
    if (!has_lane(paths.glancing, lane)) continue;
    const bool is_on_mesh = has_lane(paths.on_mesh, lane);
    add_path_to_frames(paths, lane, batch, limit, is_on_mesh ? sums.mesh : sums.ground,
                       is_on_mesh && with_specular ? &sums.specular : nullptr);
  }
}

}  // namespace patina::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patina {

HWY_EXPORT(sum_by_path);
HWY_EXPORT(sum_by_frame);

void add_fixed_paths(const PathPacket& paths, float limit, bool with_specular, RadianceSums& by_path,
                     Triples& unshadowed) {
  if (paths.depth_count > 0) HWY_DYNAMIC_DISPATCH(sum_by_path)(paths, limit, with_specular, by_path, unshadowed);
}

void add_glancing_paths(const PathPacket& paths, const FrameBatch& batch, float limit, bool with_specular,
                        RadianceSums& by_frame) {
  if (paths.glancing != 0) HWY_DYNAMIC_DISPATCH(sum_by_frame)(paths, batch, limit, with_specular, by_frame);
}

}  // namespace patina
#endif
