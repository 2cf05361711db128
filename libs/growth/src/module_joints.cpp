#include "module_joints.h"

#include <Imath/ImathBoxAlgo.h>

#include <set>

#include "site_tree.h"

namespace patina {
namespace {

/// In real metres. A narrower object is a fitting, such as a drawer, and ages by itself.
constexpr double narrowest_module_m = 0.5;
constexpr double widest_fade_m = 0.6;

/// One place of a part that has sites.
struct Module {
  std::size_t owner;  ///< the part whose sites it shows
  Imath::M44d placement;
  Imath::Box3d own_bounds;
  Imath::Box3d bounds;
};

/// The plane at which one module meets the next, in the first one's own frame.
struct ModuleJoint {
  int axis;
  double place;
  double fade_m;
};

class JointFinder {
 public:
  explicit JointFinder(Region& region)
      : region_(region),
        parts_(region.surface().header.parts),
        metre_(1 / region.surface().header.detail_scale),
        positions_(region.vectors("position")),
        normals_(region.vectors("normal")),
        sites_(parts_.size()) {
    for (Site site = 0; site < region.size(); ++site) sites_[region.part(site)].push_back(site);
  }

  std::vector<ModuleJoints::Link> find() && {
    const std::vector<Module> all = modules();
    const double gap = 2.0 * region_.texel_m();
    for (std::size_t i = 0; i < all.size(); ++i) {
      for (std::size_t k = i + 1; k < all.size() && all[k].bounds.min.x <= all[i].bounds.max.x + gap; ++k) {
        const Imath::Box3d near(all[i].bounds.min - V3d(gap), all[i].bounds.max + V3d(gap));
        if (!near.intersects(all[k].bounds) || parts_[all[i].owner].material != parts_[all[k].owner].material) continue;
        link(all[i], all[k]);
        link(all[k], all[i]);
      }
    }
    std::ranges::stable_sort(links_, {}, &ModuleJoints::Link::site);
    return std::move(links_);
  }

 private:
  /// From west to east.
  std::vector<Module> modules() const {
    std::vector<Imath::Box3d> own_bounds(parts_.size());
    std::vector<Module> all;
    for (std::size_t part = 0; part < parts_.size(); ++part) {
      const Imath::M44d& placement = parts_[part].placement;
      const Imath::M44d to_own = placement.inverse();
      for (const Site site : sites_[part]) own_bounds[part].extendBy(V3d(vector_at(positions_, site)) * to_own);
      const std::size_t owner = parts_[part].shares_with < 0 ? part : parts_[part].shares_with;
      const Imath::Box3d& own = own_bounds[owner];
      if (!own.isEmpty() && own.size()[own.majorAxis()] >= narrowest_module_m * metre_)
        all.push_back({owner, placement, own, Imath::transform(own, placement)});
    }
    std::ranges::stable_sort(all, {}, [](const Module& module) { return module.bounds.min.x; });
    return all;
  }

  /// They end at one plane, and lie side by side along it.
  std::optional<ModuleJoint> joint_between(const Imath::Box3d& own, const Imath::Box3d& other) const {
    const double gap = 2.0 * region_.texel_m();
    for (int axis = 0; axis < 3; ++axis) {
      const double width = std::min(own.size()[axis], other.size()[axis]);
      const auto shared = [&](int k) {
        return std::min(own.max[k], other.max[k]) - std::max(own.min[k], other.min[k]);
      };
      if (width < narrowest_module_m * metre_ || std::abs(shared(axis)) > gap + width / 50 ||
          std::max(shared((axis + 1) % 3), shared((axis + 2) % 3)) < 2 * gap)
        continue;
      return ModuleJoint{axis, std::min(own.max[axis], other.max[axis]) - shared(axis) / 2,
                         std::min(width / 3, widest_fade_m * metre_)};
    }
    return std::nullopt;
  }

  void link(const Module& own, const Module& other) {
    const Imath::M44d to_other = own.placement * other.placement.inverse();
    const auto joint = joint_between(own.own_bounds, Imath::transform(other.own_bounds, to_other.inverse()));
    if (!joint) return;
    // Most of a kit's joints are like an earlier one.
    std::array<long, 16> pose{};
    std::transform(to_other.getValue(), to_other.getValue() + 16, pose.begin(),
                   [&](double value) { return std::lround(value / region_.texel_m()); });
    if (!linked_.emplace(own.owner, other.owner, pose).second) return;

    Imath::M44d mirror;
    mirror[joint->axis][joint->axis] = -1;
    mirror[3][joint->axis] = 2 * joint->place;
    const Imath::M44d to_own = parts_[own.owner].placement.inverse();
    const Imath::M44f to_mirrored(to_own * mirror * to_other * parts_[other.owner].placement);
    for (const Site site : sites_[own.owner]) {
      const V3f position = vector_at(positions_, site);
      const double away = std::abs((V3d(position) * to_own)[joint->axis] - joint->place) / joint->fade_m;
      if (away >= 1) continue;
      V3f normal;
      to_mirrored.multDirMatrix(vector_at(normals_, site), normal);
      const Site mirrored = site_near(position * to_mirrored, normal, other.owner);
      if (mirrored != no_site) links_.push_back({site, mirrored, square(square(1 - static_cast<float>(away)))});
    }
  }

  /// The region's nearest site of a part that faces the same way, if one is within a texel or so.
  Site site_near(const V3f& point, const V3f& normal, std::size_t part) {
    if (!tree_) tree_.emplace(positions_, [](const V3f&) { return true; });
    Site found = no_site;
    float least = INFINITY;
    tree_->for_each_within(point, 1.5F * region_.texel_m(), [&](Site site, const V3f& place) {
      const float distance = (place - point).length();
      if (region_.part(site) != part || vector_at(normals_, site).dot(normal) < 0.8F || distance >= least) return;
      least = distance;
      found = site;
    });
    return found;
  }

  Region& region_;
  const std::vector<PartInfo>& parts_;
  double metre_;
  SiteVectors positions_;
  SiteVectors normals_;
  std::vector<std::vector<Site>> sites_;  ///< by part
  std::optional<SiteTree> tree_;
  std::set<std::tuple<std::size_t, std::size_t, std::array<long, 16>>> linked_;
  std::vector<ModuleJoints::Link> links_;
};

}  // namespace

bool may_have_modules(const SurfaceHeader& surface) {
  std::set<std::string_view> materials;
  return std::ranges::any_of(
      surface.parts, [&](const PartInfo& part) { return !part.occluder && !materials.insert(part.material).second; });
}

ModuleJoints::ModuleJoints(Region& region) {
  if (region.size() > 0 && may_have_modules(region.surface().header)) links_ = JointFinder(region).find();
}

// One pass levels a joint between two ends. More are for an end that meets several others, and for corners.
void ModuleJoints::level(std::vector<float>& values) const {
  constexpr int passes = 5;
  std::vector<std::pair<Site, float>> changes;
  for (int pass = 0; pass < passes; ++pass) {
    changes.clear();
    for (auto link = links_.begin(); link != links_.end();) {
      const Site site = link->site;
      float pull = 0;
      float weight = 0;
      for (; link != links_.end() && link->site == site; ++link) {
        pull += link->weight * (values[link->mirrored] - values[site]);
        weight += link->weight;
      }
      changes.emplace_back(site, pull / (2 * std::max(weight, 1.0F)));
    }
    for (const auto& [site, change] : changes) values[site] += change;
  }
}

}  // namespace patina
