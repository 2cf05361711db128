#include "frame_batch.h"

#include "patina/core/memory.h"
#include "patina/core/parallel.h"

namespace patina {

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
      const float scaled = std::clamp(value, -1.99F, 1.99F) * fixed_one;
      *out = static_cast<std::int16_t>(scaled + std::copysign(0.5F, scaled));
      out += capacity_;
    };
    for (const float field : fields_of(skin.map.sites[site])) put(field);
    for (int axis = 0; axis < 3; ++axis) put(skin.tilts[site][axis] - bare.tilts[site][axis]);
  });
}

}  // namespace patina
