#pragma once

#include <functional>
#include <optional>

#include "patina/maps/site_graph.h"
#include "patina/patterns/rest_frame.h"

namespace patina {

/// What a layout makes of each site.
struct PieceSites {
  std::vector<float> joint;
  std::vector<float> near_joint;
  std::vector<float> below_joint;
  std::vector<float> piece;
};

/// The sites of some parts of a surface, numbered from 0. What steps ask of it is made once, when first asked for, so
/// it must not be asked from inside a parallel loop.
class Region {
 public:
  /// `has_part` is indexed by part. `has_site`, if given, leaves some of their sites out. The surface must outlive the
  /// region.
  Region(const SurfaceMap& surface, const std::vector<bool>& has_part, const std::function<bool(Site)>& has_site = {});

  const SurfaceMap& surface() const { return surface_; }
  std::size_t size() const { return size_; }
  bool is_whole() const { return size_ == surface_.site_count(); }
  /// The surface's number for one of the region's sites.
  Site surface_site(std::size_t site) const { return is_whole() ? static_cast<Site>(site) : sites_[site]; }
  std::uint16_t part(std::size_t site) const { return surface_.parts[surface_site(site)]; }

  std::span<const float> channel(const std::string& name);
  SiteVectors vectors(const std::string& name);
  const SiteGraph& graph();
  /// The side of a square of the sites' mean area.
  float texel_m();

  /// One for each part. The next two need them.
  void set_frames(std::shared_ptr<const std::vector<RestFrame>> frames) { frames_ = std::move(frames); }
  PatternSites pattern_sites();
  const PieceSites& pieces();

  /// Frees what it has made for the expressions, but for some channels.
  void keep_only(const std::function<bool(std::string_view channel)>& is_kept);

  /// The region's share of values for the whole surface.
  std::vector<float> gather(std::span<const float> values) const;

 private:
  const SurfaceMap& surface_;
  std::size_t size_ = 0;
  std::vector<Site> sites_;  ///< empty if the region is whole
  Channels gathered_;
  std::optional<SiteGraph> graph_;
  std::optional<float> texel_m_;
  std::shared_ptr<const std::vector<RestFrame>> frames_;
  std::optional<PieceSites> pieces_;
};

}  // namespace patina
