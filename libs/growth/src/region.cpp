#include "region.h"

#include <numeric>

#include "patina/core/parallel.h"

namespace patina {

Region::Region(const SurfaceMap& surface, const std::vector<bool>& has_part, const std::function<bool(Site)>& has_site)
    : surface_(surface) {
  const auto is_inside = [&](Site site) { return has_part[surface.parts[site]] && (!has_site || has_site(site)); };
  for (Site site = 0; site < surface.site_count(); ++site) size_ += is_inside(site) ? 1 : 0;
  if (is_whole()) return;
  sites_.reserve(size_);
  for (Site site = 0; site < surface.site_count(); ++site) {
    if (is_inside(site)) sites_.push_back(site);
  }
}

std::span<const float> Region::channel(const std::string& name) {
  const std::vector<float>& values = surface_.channel(name);
  if (is_whole()) return values;
  if (!gathered_.contains(name)) gathered_[name] = gather(values);
  return gathered_[name];
}

SiteVectors Region::vectors(const std::string& name) {
  return {channel(name + ".X"), channel(name + ".Y"), channel(name + ".Z")};
}

const SiteGraph& Region::graph() {
  if (graph_) return *graph_;
  if (is_whole()) return graph_.emplace(build_site_graph(surface_));
  const SiteGraph whole = build_site_graph(surface_);
  std::vector<Site> own(surface_.site_count(), no_site);
  for (Site site = 0; site < size_; ++site) own[sites_[site]] = site;
  SiteGraph& graph = graph_.emplace();
  for (const Site site : sites_) {
    for (const Site neighbour : whole.neighbours(site)) {
      if (own[neighbour] != no_site) graph.targets.push_back(own[neighbour]);
    }
    graph.offsets.push_back(graph.targets.size());
  }
  return graph;
}

float Region::texel_m() {
  if (!texel_m_) {
    const std::span<const float> areas = channel("area.Y");
    texel_m_ = std::sqrt(std::accumulate(areas.begin(), areas.end(), 0.0) / static_cast<double>(size_));
  }
  return *texel_m_;
}

PatternSites Region::pattern_sites() {
  return {vectors("position"), vectors("normal"), channel("area.Y"),
          [this](std::size_t site) -> const RestFrame& { return (*frames_)[part(site)]; }};
}

const PieceSites& Region::pieces() {
  if (pieces_) return *pieces_;
  const std::vector<float> none(size_);
  PieceSites& found = pieces_.emplace(PieceSites{none, none, none, std::vector(size_, 0.5F)});
  const auto keep = [&](std::size_t first, std::size_t count, const Patches& patches,
                        const std::optional<PieceDetail>& detail) {
    if (!detail) return;
    std::copy_n(detail->joint.values.begin(), count, &found.joint[first]);
    std::copy_n(patches.near_joint.values.begin(), count, &found.near_joint[first]);
    std::copy_n(detail->below_joint.values.begin(), count, &found.below_joint[first]);
    std::copy_n(detail->piece.values.begin(), count, &found.piece[first]);
  };
  const PatternSites sites = pattern_sites();
  parallel_blocks(size_, 1024, [&](std::size_t begin, std::size_t end) { sites.for_each_run(begin, end, keep); });
  return found;
}

void Region::keep_only(const std::function<bool(std::string_view channel)>& is_kept) {
  std::erase_if(gathered_, [&](const auto& channel) { return !is_kept(channel.first); });
  pieces_.reset();
}

std::vector<float> Region::gather(std::span<const float> values) const {
  std::vector<float> own(size_);
  parallel_for(size_, [&](std::size_t site) { own[site] = values[surface_site(site)]; });
  return own;
}

}  // namespace patina
