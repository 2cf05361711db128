// The loops over frames are plain, so that they can call the one `reflect`; the compiler vectorises them for each of
// Highway's targets.
#include "frame_batch.h"

#include "patina/core/memory.h"
#include "patina/core/parallel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "frame_batch_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace patina::HWY_NAMESPACE {

/// The stored value of 1. It leaves room for colours a little out of gamut, and for steep tilts.
constexpr float fixed_one = 16'384;

using FrameFields = std::array<std::array<float, batch_size>, FrameBatch::field_count>;

/// With a capacity below the batch's size, the spare lanes hold other fields' values, and their results are unused.
HWY_INLINE void blend_fields(const std::int16_t* values, std::size_t capacity, const SiteBlend& blend,
                             FrameFields& fields) {
  const auto start = [&](int i) { return values + blend.sites[i] * FrameBatch::field_count * capacity; };
  const std::int16_t* sites[] = {start(0), start(1), start(2), start(3)};
  const V4f weights = V4f(blend.weights[0], blend.weights[1], blend.weights[2], blend.weights[3]) / fixed_one;
  for (std::size_t field = 0; field < fields.size(); ++field) {
    for (std::size_t frame = 0, i = field * capacity; frame < batch_size; ++frame, ++i) {
      fields[field][frame] =
          sites[0][i] * weights.x + sites[1][i] * weights.y + sites[2][i] * weights.z + sites[3][i] * weights.w;
    }
  }
}

HWY_INLINE float at_least(float value, float least) {
  return value > least ? value : least;
}

/// `reflect` for each frame. A frame's relief tilts the normal: that moves the highlight, and scales the diffuse lobes
/// as it would Lambert's.
[[gnu::flatten]] HWY_NOINLINE void reflect_frames(const FrameFields& fields, const Glance& glance,
                                                  const Glance::Way& way, FrameColours& HWY_RESTRICT reflected) {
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
    reflected.set(frame, reflect(appearance, view, bounce));
  }
}

[[gnu::flatten]] void shade_frames(const std::int16_t* values, std::size_t capacity, const Path& path,
                                   const std::vector<Glance>& glances, float limit, FrameColours& HWY_RESTRICT sum) {
  FrameColours radiance;
  for (std::size_t depth = path.vertices.size(); depth-- > 0;) {
    const PathVertex vertex = path.vertices[depth];
    FrameColours to_light;
    FrameColours onward;
    if (vertex.glance < 0) {
      for (auto& channel : to_light.channels) channel.fill(1);
      onward = to_light;
    } else {
      const Glance& glance = glances[vertex.glance];
      alignas(64) FrameFields fields;
      blend_fields(values, capacity, glance.blend, fields);
      if (glance.to_light) reflect_frames(fields, glance, *glance.to_light, to_light);
      if (glance.onward) reflect_frames(fields, glance, *glance.onward, onward);
    }
    const float most = depth == 0 ? limit : no_limit;
    for (int frame = 0; frame < batch_size; ++frame) {
      radiance.set(frame, leaving_vertex(vertex, to_light[frame], onward[frame], radiance[frame], most));
    }
  }
  for (int frame = 0; frame < batch_size; ++frame) sum.set(frame, sum[frame] + radiance[frame]);
}

}  // namespace patina::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patina {

HWY_EXPORT(shade_frames);

FrameBatch::FrameBatch(std::size_t site_count, int frames) {
  constexpr std::size_t budget_bytes = std::size_t{5} << 28;
  const std::size_t frame_bytes = std::max<std::size_t>(site_count, 1) * field_count * sizeof(std::int16_t);
  capacity_ = static_cast<int>(std::clamp<std::size_t>(budget_bytes / frame_bytes, 1, std::min(frames, batch_size)));
  require_memory(static_cast<double>(frame_bytes) * capacity_, "rendering a sequence", "bake at a lower resolution");
  values_.resize(site_count * field_count * capacity_ + batch_size);
}

void FrameBatch::store(int frame, const Skin& skin, const Skin& bare) {
  parallel_for(skin.map.sites.size(), [&](std::size_t site) {
    std::int16_t* out = &values_[site * field_count * capacity_ + frame];
    const auto put = [&](float value) {
      const float scaled = std::clamp(value, -1.99F, 1.99F) * HWY_STATIC_DISPATCH(fixed_one);
      *out = static_cast<std::int16_t>(scaled + std::copysign(0.5F, scaled));
      out += capacity_;
    };
    for (const float field : fields_of(skin.map.sites[site])) put(field);
    for (int axis = 0; axis < 3; ++axis) put(skin.tilts[site][axis] - bare.tilts[site][axis]);
  });
}

void FrameBatch::shade(const Path& path, const std::vector<Glance>& glances, float limit, FrameColours& sum) const {
  HWY_DYNAMIC_DISPATCH(shade_frames)(values_.data(), capacity_, path, glances, limit, sum);
}

}  // namespace patina
#endif
