#include <numeric>

#include "patina/core/parallel.h"
#include "patina/core/random.h"
#include "patina/maps/state_channels.h"
#include "patina/mesh/measures.h"
#include "patina/texturing/grain.h"
#include "sharing.h"

namespace patina {
namespace {

constexpr float thickest_um = 1e6F;

/// A map may have been painted by hand. What is negative, not a number, or far thinner than an atom counts as 0.
Lanes sound(const Lanes& values, float most) {
  return min(Lanes::zip(values, 1e-5F, [](float x, float least) { return x > least ? x : 0; }), most);
}

std::vector<RestFrame> rest_frames(const Evaluator::Model& model, const ThicknessHeader& header) {
  const std::vector<Part>& parts = model.mesh.parts;
  std::vector<RestFrame> frames;
  for (std::size_t part = 0; part < parts.size(); ++part) {
    // An instance with another's texels has that one's marks too.
    const int twin = parts[part].shares_with;
    frames.emplace_back(twin < 0 ? rest_frame(header, model.surface.header, part)
                                 : parts[part].placement.inverse() * parts[twin].placement *
                                       rest_frame(header, model.surface.header, twin));
    if (twin >= 0) frames[part].down = frames[twin].down;
  }
  return frames;
}

std::vector<Palette> palettes_of(const Evaluator::Model& model, const PartStacks& stacks) {
  std::vector<Palette> palettes;
  for (std::size_t part = 0; part < model.mesh.parts.size(); ++part) {
    Palette& palette = palettes.emplace_back(stacks.of(part).optics.palette());
    if (!stacks.of(part).optics.keeps_look()) continue;
    const SourceMaterial& material = model.mesh.materials[model.mesh.parts[part].material];
    // A roughness texture only lowers its factor.
    palette.is_metal = palette.is_metal || material.metalness > 0;
    const float own = saturate(material.roughness) * (material.roughness_texture ? 0.4F : 1);
    palette.base_roughness = stacks.of(part).base ? std::min(palette.base_roughness, own) : own;
  }
  return palettes;
}

/// Empty if no material needs it.
std::span<const V3f> grain_of(const Evaluator::Model& model, const PartStacks& stacks) {
  if (!stacks.have_grain()) return {};
  return model.grain.get([&] { return grain_directions(model.mesh, model.source); });
}

/// The sites whose weighted mean each lane's patch takes.
class SiteTaps {
 public:
  void clear() {
    blends_.fill({});
    more_.clear();
  }

  void set(std::size_t lane, const SiteBlend& blend) { blends_[lane] = blend; }
  void add(std::size_t lane, Site site, float weight) { more_.push_back({lane, site, weight}); }

  template <class Value>
  Lanes mean(const Value& value_at) const {
    Lanes sum;
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      const auto& [sites, weights] = blends_[lane];
      sum[lane] = (value_at(sites[0]) * weights[0] + value_at(sites[1]) * weights[1]) +
                  (value_at(sites[2]) * weights[2] + value_at(sites[3]) * weights[3]);
    }
    for (const Tap& tap : more_) sum[tap.lane] += value_at(tap.site) * tap.weight;
    return sum;
  }

  Lanes mean_of(std::span<const float> values, float most) const {
    return values.empty() ? Lanes(0) : sound(mean([&](Site site) { return values[site]; }), most);
  }

 private:
  struct Tap {
    std::size_t lane;
    Site site;
    float weight;
  };
  std::array<SiteBlend, lane_count> blends_{};
  std::vector<Tap> more_;
};

}  // namespace

struct SurfaceShader::Surface {
  const Evaluator::Model& model;
  const ThicknessMap& map;
  PartStacks stacks{map, model.surface};
  std::vector<RestFrame> frames = rest_frames(model, map.header);
  std::vector<Palette> palettes = palettes_of(model, stacks);
  std::span<const V3f> grain = grain_of(model, stacks);
  MapMarks marks{model, map, stacks, frames};
  MicroNoise noise{random_bits(name_key("microstructure"), map.header.seed)};
};

namespace {

/// Shades up to `lane_count` patches of one part at a time. One thread uses it.
class PatchRun {
 public:
  explicit PatchRun(const SurfaceShader::Surface& surface)
      : surface_(surface), families_(surface.map.header.marks.size()) {
    const Channels& channels = surface.model.surface.channels;
    if (const auto baked = channels.find("exposure.Y"); baked != channels.end()) exposures_ = baked->second;
  }

  /// `order` picks the patches.
  void shade(std::span<const SurfacePatch> patches, std::span<const std::uint32_t> order, std::span<PatchShade> shades,
             std::span<float> masks, std::span<float> thickness_um) {
    const Evaluator::Model& model = surface_.model;
    for (std::size_t lane = 0; lane < lane_count; ++lane)
      patches_[lane] = patches[order[std::min(lane, order.size() - 1)]];
    const std::size_t part = model.mesh.triangle_parts[patches_[0].triangle];
    const PreparedStack& stack = surface_.stacks.of(part);
    for (std::size_t lane = 0; lane < order.size(); ++lane) {
      const auto& [triangle, weights, footprint_m] = patches_[lane];
      shades[order[lane]].source = model.source.at(triangle, weights, footprint_m);
      exposed_.points.own[lane] = metallic_roughness(shades[order[lane]].source);
    }
    if (model.mesh.parts[part].occluder) return shade_unaged(order, shades, masks, thickness_um);
    place(surface_.frames[part], stack.base || !stack.layers.empty());
    find_sites();
    tilt_normals(order, shades);
    sample_marks(stack);
    exposed_.layers.resize(stack.layers.size());
    for (std::size_t i = 0; i < stack.layers.size(); ++i) {
      const StackLayer& layer = stack.layers[i];
      exposed_.layers[i] = shared(layer.channel);
      if (layer.heeds_holes) exposed_.layers[i].near_holes = surface_.marks.nearness_to_holes(layer.channel, families_);
    }
    if (!thickness_um.empty())
      report(stack, order, thickness_um, [&](std::size_t i) { return exposed_.layers[i].mean_um(); });
    exposed_.points.polish = taps_.mean_of(surface_.map.polish, 1);
    exposed_.expose(stack, &micro_);

    const std::array<Shade, lane_count> lit = stack.optics.shade(exposed_.points, !masks.empty());
    const Lanes height_um = exposed_.height_um - shared(stack.loss).mean_um();
    const Lanes exposure = exposures_.empty() ? 1 : taps_.mean_of(exposures_, 1);
    for (std::size_t lane = 0; lane < order.size(); ++lane) {
      PatchShade& shade = shades[order[lane]];
      shade.shade = lit[lane];
      shade.height_um = height_um[lane];
      shade.exposure = exposure[lane];
      shade.shade.finish.bare = exposed_.bare[lane];
    }
    if (!masks.empty()) report(stack, order, masks, [&](std::size_t i) { return exposed_.points.layers[i].mask; });
  }

 private:
  void shade_unaged(std::span<const std::uint32_t> order, std::span<PatchShade> shades, std::span<float> masks,
                    std::span<float> thickness_um) const {
    const std::size_t count = surface_.map.layers.size();
    for (const std::uint32_t patch : order) {
      const MetallicRoughness look = metallic_roughness(shades[patch].source);
      shades[patch] = {{appearance_of(look), {.sheen = (1 - look.metalness) * look.specular}}, shades[patch].source};
      for (const std::span<float> values : {masks, thickness_um}) {
        if (!values.empty()) std::fill_n(values.data() + patch * count, count, 0.0F);
      }
    }
  }

  void place(const RestFrame& frame, bool has_noise) {
    const Mesh& mesh = surface_.model.mesh;
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      const SurfacePatch& patch = patches_[lane];
      const Triangle& triangle = mesh.triangles[patch.triangle];
      MarkPoint& point = points_[lane];
      frame.from_model.multDirMatrix(interpolate(mesh.positions, triangle, patch.weights), point.position);
      point.position += frame.from_model.translation();
      point.normal = frame.direction(interpolate(mesh.normals, triangle, patch.weights));
      point.footprint_m = patch.footprint_m * frame.scale + 1e-9F;
      const V3f grain = surface_.grain.empty() ? frame.down : frame.direction(surface_.grain[patch.triangle]);
      for (int axis = 0; axis < 3; ++axis) {
        micro_.grain[axis][lane] = grain[axis];
        micro_.position[axis][lane] = point.position[axis];
        micro_.normal[axis][lane] = point.normal[axis];
      }
      micro_.footprint_m[lane] = point.footprint_m;
      texel_m_[lane] = surface_.model.texel_widths_m[patch.triangle] * frame.scale + 1e-9F;
    }
    micro_.down = frame.down;
    micro_.octave_count = 0;
    if (has_noise) surface_.noise.draw(micro_);
  }

  void find_sites() {
    const Evaluator::Model& model = surface_.model;
    taps_.clear();
    const std::array<Lanes, 2> jitter = texel_jitter(micro_, texel_m_);
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      const SurfacePatch& patch = patches_[lane];
      const std::size_t tile = model.mesh.triangle_tiles[patch.triangle];
      const V2f uv = interpolate(model.mesh.map_uvs, model.mesh.triangles[patch.triangle], patch.weights);
      const SiteBlend blend = model.lookup.at(tile, uv, {jitter[0][lane], jitter[1][lane]});
      if (blend.sites[0] == no_site) continue;
      if (const float texels = micro_.footprint_m[lane] / texel_m_[lane]; texels > 2.5F) {
        taps_.set(lane, {blend.sites, {}});
        spread_taps(lane, tile, uv, texels, blend.sites[0]);
        continue;
      }
      taps_.set(lane, blend);
    }
  }

  /// For a patch of many texels. Those of another part or a distant chart count as the middle one.
  void spread_taps(std::size_t lane, std::size_t tile, const V2f& uv, float texels, Site middle) {
    constexpr int most_a_side = 4;
    const SurfaceMap& map = surface_.model.surface;
    const auto position = [&](Site site) { return vector_at(positions_, site); };
    const int side = std::min(static_cast<int>(std::lround(texels)), most_a_side);
    const V2f stride = V2f(texels / side) / V2f(map.layout->tiles[tile].width, map.layout->tiles[tile].height);
    for (int i = 0; i < side * side; ++i) {
      const Imath::V2i cell(i % side, i / side);
      const Site site = surface_.model.lookup.nearest(tile, uv + stride * (V2f(cell) - V2f((side - 1) / 2.0F)));
      const bool is_near = map.parts[site] == map.parts[middle] &&
                           (position(site) - position(middle)).length2() < square(2 * patches_[lane].footprint_m);
      taps_.add(lane, is_near ? site : middle, 1 / square(side));
    }
  }

  /// By the shape of the finer mesh that the layers were transferred from, if any.
  void tilt_normals(std::span<const std::uint32_t> order, std::span<PatchShade> shades) const {
    const Channels& state = surface_.map.state;
    if (!state.contains(tilt_channels[0])) return;
    for (int axis = 0; axis < 3; ++axis) {
      const Lanes tilt = taps_.mean([&values = state.at(tilt_channels[axis])](Site site) { return values[site]; });
      for (std::size_t lane = 0; lane < order.size(); ++lane) shades[order[lane]].source.normal[axis] += tilt[lane];
    }
    for (const std::uint32_t patch : order) shades[patch].source.normal.normalize();
  }

  void sample_marks(const PreparedStack& stack) {
    for (const std::size_t family : stack.families) {
      FamilyLanes& lanes = families_[family];
      lanes.shapes.clear();
      lanes.dose = taps_.mean([doses = surface_.marks.doses(family)](Site site) { return doses[site]; });
      lanes.dose = Lanes::zip(lanes.dose, 0, [](float dose, float none) { return dose > none ? dose : none; });
      if (lanes.dose.any_positive()) surface_.marks.field(family).sample(points_, micro_.down, lanes.samples);
    }
  }

  SharedLayer shared(const ZonedChannel& channel) {
    const Lanes mean_um = taps_.mean_of(channel.values_um, thickest_um);
    if (channel.zones.empty() || !mean_um.any_positive()) return {0, mean_um};
    const Lanes mean_weight = taps_.mean([&](Site site) {
      const Zoning<float>& zoning = surface_.marks.at_site(channel, site);
      return zoning.kept * zoning.weight;
    });
    return share_out(channel, mean_um, mean_weight, surface_.marks.zoning(channel, families_));
  }

  /// Writes a number for each of the map's layers and each patch.
  template <class Value>
  void report(const PreparedStack& stack, std::span<const std::uint32_t> order, std::span<float> values,
              const Value& of_layer) const {
    const std::size_t count = surface_.map.layers.size();
    for (const std::uint32_t patch : order) std::fill_n(values.data() + patch * count, count, 0.0F);
    for (std::size_t i = 0; i < stack.layers.size(); ++i) {
      const Lanes lanes = of_layer(i);
      for (std::size_t lane = 0; lane < order.size(); ++lane)
        values[order[lane] * count + stack.layers[i].channel.index] = lanes[lane];
    }
  }

  const SurfaceShader::Surface& surface_;
  SiteVectors positions_ = surface_.model.surface.vectors("position");
  std::span<const float> exposures_;
  std::array<SurfacePatch, lane_count> patches_;
  std::array<MarkPoint, lane_count> points_;
  Lanes texel_m_;
  MicroPatches micro_;
  SiteTaps taps_;
  std::vector<FamilyLanes> families_;
  StackInPatches exposed_;
};

Lanes values_at(std::span<const float> values, std::span<const Site> sites, float most) {
  Lanes lanes;
  for (std::size_t lane = 0; lane < sites.size() && !values.empty(); ++lane) lanes[lane] = values[sites[lane]];
  return sound(lanes, most);
}

SharedLayer shared_at_sites(const MapMarks& marks, const ZonedChannel& channel, std::span<const Site> sites) {
  const Lanes mean_um = values_at(channel.values_um, sites, thickest_um);
  if (channel.zones.empty()) return {0, mean_um};
  Zoning<Lanes> zoning;
  for (std::size_t lane = 0; lane < sites.size(); ++lane) {
    const Zoning<float>& site = marks.at_site(channel, sites[lane]);
    zoning.kept[lane] = site.kept;
    zoning.weight[lane] = site.weight;
    zoning.spotted[lane] = site.spotted;
  }
  return share_out(channel, mean_um, zoning.kept * zoning.weight, zoning);
}

}  // namespace

SurfaceShader::SurfaceShader(const Evaluator& evaluator, const ThicknessMap& thickness)
    : surface_(new Surface{*evaluator.model_, thickness}) {}

SurfaceShader::~SurfaceShader() = default;

const std::vector<Palette>& SurfaceShader::palettes() const {
  return surface_->palettes;
}

float SurfaceShader::metres_per_um(std::size_t part) const {
  return 1e-6F / surface_->frames[part].scale;
}

void SurfaceShader::shade(std::span<const SurfacePatch> patches, std::span<PatchShade> shades, std::span<float> masks,
                          std::span<float> thickness_um) const {
  const auto part_of = [&](std::uint32_t patch) {
    return surface_->model.mesh.triangle_parts[patches[patch].triangle];
  };
  std::vector<std::uint32_t> order(patches.size());
  std::iota(order.begin(), order.end(), 0);
  if (!std::ranges::is_sorted(order, {}, part_of)) std::ranges::stable_sort(order, {}, part_of);
  PatchRun run(*surface_);
  for_each_run(
      0, order.size(), [&](std::size_t i) { return part_of(order[i]); },
      [&](std::size_t /*part*/, std::size_t first, std::size_t count) {
        run.shade(patches, std::span(order).subspan(first, count), shades, masks, thickness_um);
      });
}

void SurfaceShader::shade_sites(std::span<const Site> sites,
                                const std::function<void(std::size_t index, const Shade&)>& visit) const {
  const Evaluator::Model& model = surface_->model;
  std::vector<char> varies(model.mesh.parts.size());
  for (std::size_t part = 0; part < varies.size(); ++part)
    varies[part] =
        !model.mesh.parts[part].occluder && surface_->stacks.of(part).optics.keeps_look() && model.source.varies(part);
  const SurfacePoint* points = std::ranges::count(varies, 1) > 0 ? model.points().data() : nullptr;
  const auto look_at = [&](Site site) {
    const auto& [triangle, weights] = points[site];
    return metallic_roughness(model.source.at(triangle, weights, model.texel_widths_m[triangle]));
  };
  const auto part_of = [&](std::size_t index) { return model.surface.parts[sites[index]]; };
  parallel_blocks(sites.size(), 4096, [&](std::size_t begin, std::size_t end) {
    StackInPatches exposed;
    for_each_run(begin, end, part_of, [&](std::size_t part, std::size_t first, std::size_t count) {
      const PreparedStack& stack = surface_->stacks.of(part);
      const std::span<const Site> run = sites.subspan(first, count);
      exposed.layers.clear();
      for (const StackLayer& layer : stack.layers)
        exposed.layers.push_back(shared_at_sites(surface_->marks, layer.channel, run));
      exposed.points.polish = values_at(surface_->map.polish, run, 1);
      for (std::size_t lane = 0; lane < count && stack.optics.keeps_look(); ++lane)
        exposed.points.own[lane] = varies[part] != 0 ? look_at(run[lane]) : model.plain_looks[part];
      exposed.expose(stack, nullptr);
      std::array<Shade, lane_count> shades = stack.optics.shade(exposed.points);
      for (std::size_t lane = 0; lane < count; ++lane) {
        shades[lane].finish.bare = exposed.bare[lane];
        visit(first + lane, shades[lane]);
      }
    });
  });
}

}  // namespace patina
