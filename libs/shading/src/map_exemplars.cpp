#include "map_exemplars.h"

#include <utility>

#include "layer_optics.h"
#include "patina/core/hash.h"
#include "patina/core/random.h"
#include "patina/maps/state_channels.h"
#include "patina/optics/recolour.h"
#include "patina/patterns/piece_layout.h"
#include "weathering_degree.h"

namespace patina {
namespace {

/// The frames of a time-lapse share them.
std::shared_ptr<const ExemplarAges> ages_of(const Evaluator::Model& model, const std::string& packed) {
  const std::string hash = hash_bytes(packed);
  std::unique_lock lock(model.marks_mutex);
  if (const auto known = model.exemplars.find(hash); known != model.exemplars.end()) return known->second;
  lock.unlock();
  auto ages = std::make_shared<const ExemplarAges>(unpack_exemplar(packed));
  lock.lock();
  return model.exemplars.try_emplace(hash, std::move(ages)).first->second;
}

/// The recipe's top coat, or else its base.
ExemplarLook new_look_of(const PreparedStack& prepared, const Stack& stack, const ThicknessHeader& header) {
  const auto look_of = [](const Material& material) {
    return ExemplarLook{own_colour(material), material.roughness, material.is_metal() ? 1.0F : 0.0F};
  };
  for (std::size_t i = std::min(stack.exemplar.layer_count, prepared.layers.size()); i-- > 0;) {
    const LayerOptics& optics = prepared.optics.layer(i);
    if (optics.is_metal() || (prepared.layers[i].material->barrier_um > 0 && !optics.is_clear()))
      return look_of(*prepared.layers[i].material);
  }
  return stack.base.empty() ? ExemplarLook{V3f(0.5F), 0.5F}
                            : look_of(parse_material(stack.base, header.materials.at(stack.base)));
}

/// Keeps the channels of the layers that lie on exemplars, and of their marks.
ThicknessMap layers_above(const ThicknessMap& map, const std::vector<RestFrame>& frames) {
  ThicknessMap above{map.header, map.layout, {}, {}, {}};
  above.header.exemplars.clear();
  std::set<std::string> layers;
  std::set<std::string> families;
  for (std::size_t part = 0; part < frames.size(); ++part) {
    Stack& stack = above.header.stacks[part];
    const Stack whole = std::exchange(stack, {});
    if (whole.exemplar.name.empty()) continue;
    // A picture of a wall has its own pieces, so only a layout that was asked for shows through it.
    if (frames[part].pieces && !frames[part].pieces->pattern().layout().is_default)
      std::tie(stack.layout, stack.base, stack.keeps_look) = std::tuple(whole.layout, whole.base, true);
    const std::size_t count = std::min(whole.exemplar.layer_count, whole.layers.size());
    stack.layers.assign(whole.layers.begin() + static_cast<std::ptrdiff_t>(count), whole.layers.end());
    layers.insert(stack.layers.begin(), stack.layers.end());
    const auto lies_above = [&](const MarkZone& zone) { return std::ranges::count(stack.layers, zone.layer) > 0; };
    for (const MarkFamily& family : map.header.marks) {
      if (std::ranges::count(whole.marks, family.name) == 0 || std::ranges::none_of(family.zones, lies_above)) continue;
      stack.marks.push_back(family.name);
      if (families.insert(family.name).second) above.state.insert(*map.state.find(family.dose_channel()));
    }
  }
  std::erase_if(above.header.marks, [&](const MarkFamily& family) { return !families.contains(family.name); });
  for (MarkFamily& family : above.header.marks)
    std::erase_if(family.zones, [](const MarkZone& zone) { return zone.layer.empty(); });
  std::ranges::copy_if(map.layers, std::back_inserter(above.layers),
                       [&](const Layer& layer) { return layers.contains(layer.name); });
  for (const char* name : tilt_channels) {
    if (const auto tilt = map.state.find(name); tilt != map.state.end()) above.state.insert(*tilt);
  }
  return above;
}

/// The octaves of the microstructure's noise that are finer than a pixel, as far as the patches show them.
Lanes grit_of(const MicroPatches& patches, float pixel_m, std::size_t channel) {
  Lanes sum;
  float weight = 0.6F;
  for (std::size_t octave = 0; octave < patches.octave_count; ++octave) {
    if (micro_octave_m(octave) > 1.4F * pixel_m) continue;
    sum = sum + weight * patches.noise[octave][channel];
    weight *= 0.8F;
  }
  // A patch as wide as a pixel has the picture's own grain.
  return sum * max(1 - patches.footprint_m * (1 / pixel_m), 0);
}

}  // namespace

MapExemplars::MapExemplars(const SurfaceShader::Surface& surface)
    : parts_(surface.map.header.stacks.size()), above_map_(layers_above(surface.map, surface.frames)) {
  const ThicknessHeader& header = surface.map.header;
  std::map<std::string, std::shared_ptr<const ExemplarAges>> by_name;
  std::vector<const ExemplarAges*> ages(parts_.size());
  for (std::size_t part = 0; part < parts_.size(); ++part) {
    const Stack& stack = header.stacks[part];
    const ExemplarUse& use = stack.exemplar;
    if (use.name.empty() || surface.model.mesh.parts[part].occluder) continue;
    std::shared_ptr<const ExemplarAges>& shared = by_name[use.name];
    if (!shared) shared = ages_of(surface.model, *header.exemplars.at(use.name));
    ages[part] = shared.get();
    const std::uint32_t key = random_bits(name_key("exemplar"), header.seed);
    PartExemplar& own =
        parts_[part].emplace(PartExemplar{shared, {*shared, use.size_m, surface.frames[part].down, key}});
    if (use.paint.size() == 3) {
      own.paint = shared->has_sound_end() ? shared->sound() : new_look_of(surface.stacks.of(part), stack, header);
      own.paint->colour = {use.paint[0], use.paint[1], use.paint[2]};
      own.paint->metalness = 0;
    } else if (stack.keeps_look) {
      own.takes_own_paint = true;
    } else if (!shared->has_sound_end()) {
      own.paint = new_look_of(surface.stacks.of(part), stack, header);
    }
  }
  degrees_ = weathering_degrees(surface, ages);
  for (const auto& [name, values] : surface.map.state) {
    if (!name.starts_with(region_channel_prefix)) continue;
    in_regions_.resize(values.size());
    std::ranges::transform(values, in_regions_, in_regions_.begin(), std::plus());
  }
  above_ = std::make_unique<SurfaceShader::Surface>(surface.model, above_map_);
  above_->beneath = this;
  for (std::size_t part = 0; part < parts_.size(); ++part) {
    const std::optional<PartExemplar>& own = parts_[part];
    if (!own) continue;
    Palette& palette = above_->palettes[part];
    for (const ExemplarLook& end : {own->paint.value_or(own->ages->sound()), own->ages->weathered()}) {
      palette.is_metal = palette.is_metal || end.metalness > 0.05F;
      palette.base_roughness = std::min(palette.base_roughness, end.roughness);
    }
  }
}

std::array<PatchShade, lane_count> MapExemplars::shade_sites(std::span<const Site> sites) const {
  const Evaluator::Model& model = above_->model;
  std::array<SurfacePatch, lane_count> patches;
  for (std::size_t lane = 0; lane < sites.size(); ++lane) {
    const auto& [triangle, weights] = model.points()[sites[lane]];
    patches[lane] = {triangle, weights, model.texel_widths_m[triangle]};
  }
  std::array<PatchShade, lane_count> shades;
  shade_patches(*above_, std::span(patches).first(sites.size()), std::span(shades).first(sites.size()), {}, {});
  return shades;
}

MapExemplars::Laid MapExemplars::lay(std::size_t part, const MicroPatches& patches, const SiteTaps& taps,
                                     std::array<MetallicRoughness, lane_count>& looks) const {
  Laid laid;
  const std::optional<PartExemplar>& own = parts_[part];
  if (!own) return laid;
  const float pixel_m = own->field.pixel_m();
  const Lanes degrees = taps.mean_of(degrees_, 1);
  const Lanes spared = in_regions_.empty() ? Lanes() : taps.mean_of(in_regions_, 1);
  const std::array<Lanes, 2> jitter = texel_jitter(patches, pixel_m);
  const Lanes grit = grit_of(patches, pixel_m, 2);
  for (std::size_t lane = 0; lane < lane_count; ++lane) {
    if (spared[lane] > 0.5F) continue;
    const auto vector_of = [&](const std::array<Lanes, 3>& lanes) {
      return V3f(lanes[0][lane], lanes[1][lane], lanes[2][lane]);
    };
    MetallicRoughness& look = looks[lane];
    const std::optional<ExemplarLook> paint =
        own->takes_own_paint ? ExemplarLook{look.base_colour, look.roughness, look.metalness} : own->paint;
    const ExemplarAges::Texel texel = own->field.at(vector_of(patches.position), vector_of(patches.normal),
                                                    patches.footprint_m[lane], {jitter[0][lane], jitter[1][lane]});
    const ExemplarLook aged = own->ages->look(texel, degrees[lane], grit[lane], paint ? &*paint : nullptr);
    look = {aged.colour, aged.metalness, aged.roughness,
            own->takes_own_paint ? mix(look.specular, 1.0F, aged.cover) : 1};
    laid.height_um[lane] = aged.height * pixel_m * 1e6F;
    laid.cover[lane] = aged.cover;
  }
  return laid;
}

}  // namespace patina
