#include "patina/shading/evaluator.h"

#include <mutex>

#include "own_look.h"
#include "patina/core/parallel.h"
#include "patina/shading/stack_optics.h"
#include "relief.h"

namespace patina {
namespace {

/// A value made on first use. No lock is held while it is made, since a thread that waits for a parallel loop may take
/// up another frame and come here again.
template <class T>
class OnDemand {
 public:
  template <class Make>
  const T& get(const Make& make) {
    std::unique_lock lock(mutex_);
    if (!value_) {
      lock.unlock();
      auto made = std::make_unique<const T>(make());
      lock.lock();
      if (!value_) value_ = std::move(made);
    }
    return *value_;
  }

 private:
  std::mutex mutex_;
  std::unique_ptr<const T> value_;
};

/// A thickness map's stacks, ready to shade. Parts with equal stacks share one.
class PartStacks {
 public:
  PartStacks(const ThicknessMap& map, const SurfaceMap& surface) {
    const std::vector<Stack>& stacks = map.header.stacks;
    if (stacks.size() != surface.header.parts.size() || map.layout->site_count() != surface.site_count()) {
      fail("the thickness map was not grown on this surface map; grow it again");
    }
    for (std::size_t part = 0; part < stacks.size(); ++part) {
      const std::size_t first = std::find(stacks.begin(), stacks.end(), stacks[part]) - stacks.begin();
      entries_of_parts_.push_back(first < part ? entries_of_parts_[first] : entries_.size());
      if (first == part) add(map, stacks[part]);
    }
  }

  const StackOptics& optics(std::size_t part) const { return entries_[entries_of_parts_[part]].optics; }

  std::span<const float> gather(std::size_t part, std::size_t site, std::array<float, max_layers>& buffer) const {
    const std::vector<const float*>& layers = entries_[entries_of_parts_[part]].thicknesses_um;
    for (std::size_t i = 0; i < layers.size(); ++i)
      buffer[i] = layers[i][site] > 0 ? std::min(layers[i][site], 1e7F) : 0;
    return {buffer.data(), layers.size()};
  }

 private:
  struct Entry {
    StackOptics optics;
    std::vector<const float*> thicknesses_um;
  };

  const Material* material(const ThicknessMap& map, const std::string& name) {
    if (const auto known = materials_.find(name); known != materials_.end()) return &known->second;
    const auto stored = map.header.materials.find(name);
    if (stored == map.header.materials.end()) fail("the thickness map lacks its material '{}'; grow it again", name);
    return &materials_.emplace(name, parse_material(name, stored->second)).first->second;
  }

  void add(const ThicknessMap& map, const Stack& stack) {
    if (stack.layers.size() > max_layers)
      fail("a stack has {} layers, and the limit is {}", stack.layers.size(), max_layers);
    std::vector<const Material*> materials;
    std::vector<const float*> thicknesses_um;
    for (const std::string& name : stack.layers) {
      const Layer* layer = map.find_layer(name);
      if (layer == nullptr) fail("the thickness map lacks its layer '{}'; grow it again", name);
      materials.push_back(material(map, layer->material));
      thicknesses_um.push_back(layer->thickness_um.data());
    }
    const Material* base = stack.base.empty() ? nullptr : material(map, stack.base);
    entries_.push_back({StackOptics(base, stack.keeps_look, materials), std::move(thicknesses_um)});
  }

  std::map<std::string, Material> materials_;
  std::vector<Entry> entries_;
  std::vector<std::size_t> entries_of_parts_;
};

float polish_at(const ThicknessMap& map, std::size_t site) {
  return map.polish.empty() || !(map.polish[site] > 0) ? 0 : std::min(map.polish[site], 1.0F);
}

}  // namespace

struct Evaluator::Cache {
  const Mesh& mesh;
  Journal& journal;
  OnDemand<std::vector<MetallicRoughness>> own_looks;
  OnDemand<Relief> relief;

  Cache(const Mesh& source, Journal& job_journal) : mesh(source), journal(job_journal) {}
};

Evaluator::Evaluator(const SurfaceMap& surface, const Mesh& mesh, Journal& journal)
    : surface_(surface), cache_(std::make_unique<Cache>(mesh, journal)) {
  if (mesh.parts.size() != surface.header.parts.size())
    fail("the surface map was not baked from this mesh; bake it again");
}

Evaluator::~Evaluator() = default;

bool Evaluator::needs_channel(std::string_view channel) {
  const std::string_view map = channel.substr(0, channel.find('.'));
  return map == "position" || map == "normal" || map == "area" || map == "uv" || map == "colour";
}

AppearanceMap Evaluator::evaluate(const ThicknessMap& thickness) const {
  const PartStacks stacks(thickness, surface_);
  const Mesh& mesh = cache_->mesh;
  AppearanceMap map;
  std::vector<MetallicRoughness> plain_looks;
  const MetallicRoughness* looks = nullptr;
  for (std::size_t part = 0; part < mesh.parts.size(); ++part) {
    const MetallicRoughness& plain = plain_looks.emplace_back(plain_look(mesh, part));
    map.plain.push_back(appearance_of(plain));
    Palette& palette = map.palettes.emplace_back(stacks.optics(part).palette());
    const Stack& stack = thickness.header.stacks[part];
    if (!stack.keeps_look && !stack.base.empty()) continue;
    // A roughness texture only lowers its factor.
    palette.is_metal = palette.is_metal || plain.metalness > 0;
    palette.base_roughness = plain.roughness * (mesh.materials[mesh.parts[part].material].roughness_texture ? 0.4F : 1);
    if (looks == nullptr && look_varies(surface_, mesh, part)) {
      looks = cache_->own_looks.get([&] { return own_looks(surface_, mesh, cache_->journal); }).data();
    }
  }

  map.sites.resize(surface_.site_count());
  map.finishes.resize(surface_.site_count());
  parallel_blocks(surface_.site_count(), 4096, [&](std::size_t begin, std::size_t end) {
    std::array<float, max_layers> buffer{};
    for (std::size_t site = begin; site < end; ++site) {
      const std::size_t part = surface_.parts[site];
      const Shade shade = stacks.optics(part).shade(stacks.gather(part, site, buffer), polish_at(thickness, site),
                                                    looks != nullptr ? looks[site] : plain_looks[part]);
      map.sites[site] = shade.appearance;
      map.finishes[site] = shade.finish;
    }
  });
  return map;
}

std::vector<V3f> Evaluator::tilts(const ThicknessMap& thickness) const {
  const PartStacks stacks(thickness, surface_);
  const Relief& relief =
      cache_->relief.get([&] { return Relief(surface_, own_normals(surface_, cache_->mesh, cache_->journal)); });
  std::vector<float> height_um(surface_.site_count());
  std::vector<float> grain(surface_.site_count());
  parallel_blocks(surface_.site_count(), 4096, [&](std::size_t begin, std::size_t end) {
    std::array<float, max_layers> buffer{};
    for (std::size_t site = begin; site < end; ++site) {
      const std::span<const float> layers = stacks.gather(surface_.parts[site], site, buffer);
      for (const float layer_um : layers) height_um[site] += layer_um;
      grain[site] = stacks.optics(surface_.parts[site]).grain(layers, polish_at(thickness, site));
    }
  });
  std::vector<V3f> tilts(surface_.site_count());
  parallel_for(tilts.size(), [&](std::size_t site) { tilts[site] = relief.tilt(site, height_um, grain[site]); });
  return tilts;
}

V3f mean_colour(const AppearanceMap& map, const SurfaceMap& surface, std::optional<std::size_t> part) {
  const std::vector<float>& areas = surface.channel("area.Y");
  V3d sum(0);
  double area = 0;
  for (std::size_t site = 0; site < map.sites.size(); ++site) {
    if (part && surface.parts[site] != *part) continue;
    sum += V3d(albedo(map.sites[site], map.palettes[surface.parts[site]])) * areas[site];
    area += areas[site];
  }
  return area > 0 ? V3f(sum / area) : V3f(0);
}

}  // namespace patina
