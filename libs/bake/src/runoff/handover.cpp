#include "runoff/handover.h"

namespace patina {

bool Handover::arrive(const Foothold& at, float share, const V3f& heading, float clear_m) {
  const Catchment& catchment = terrain_.catchment;
  const Foothold& start = catchment.patches[node_].hold;
  const std::size_t first = found_.size();
  float total = 0;
  // Outlets are weighed as if the water had started from the node's very centre.
  const V3f position = at.face.dot(start.face) > 0.9F ? at.position + centre_ - start.position : at.position;
  terrain_.index.for_each_near(position, at.normal, at.part, [&](std::uint32_t other, float weight) {
    const NodePatch& patch = catchment.patches[other];
    if (patch.is_buried || patch.centre.y >= centre_.y - 1e-3F * terrain_.cube_m) return;
    if (-catchment.flow.nodes[other].normal.y > water_grip) return;
    // A cube may be far larger than a drip edge or a gutter, and so reach past it.
    if ((patch.hold.position - at.position).dot(heading) > clear_m || !terrain_.crawler.are_flush(at, patch.hold))
      return;
    found_.push_back({other, weight});
    total += weight;
  });
  if (found_.size() == first) return false;
  // A node has few outlets, so water that parts ways has only one for each way.
  if (share < 0.999F) {
    found_[first] = {std::ranges::max(std::span(found_).subspan(first), {}, &Outlet::share).node, total};
    found_.resize(first + 1);
  }
  for (Outlet& outlet : std::span(found_).subspan(first)) {
    outlet.share *= share / total;
    if (heading == V3f(0)) continue;
    run_m_ += outlet.share * (catchment.patches[outlet.node].centre - centre_).dot(heading);
    run_shares_ += outlet.share;
  }
  return true;
}

void Handover::land(const std::optional<Foothold>& landing, const V3f& end, float share, bool splashes) {
  const std::size_t first = found_.size();
  if (landing) arrive(*landing, share);
  if (!splashes) return;
  if (found_.size() == first) drips_.push_back({node_, {no_flow_node, share}, end});
  for (const Outlet& outlet : std::span(found_).subspan(first)) drips_.push_back({node_, outlet, end});
}

void Handover::close(FlowNode& node) {
  std::ranges::sort(found_, std::greater(), [](const Outlet& outlet) { return std::pair(outlet.share, outlet.node); });
  const std::size_t kept = std::min(found_.size(), node.outlets.size());
  float all = 0;
  float own = 0;
  for (std::size_t i = 0; i < found_.size(); ++i) {
    all += found_[i].share;
    own += i < kept ? found_[i].share : 0;
  }
  for (std::size_t i = 0; i < kept; ++i) node.outlets[i] = {found_[i].node, found_[i].share * all / own};
  node.run = run_shares_ > 0 ? std::clamp(run_m_ / run_shares_ / terrain_.cube_m, 0.1F, 3.0F) : 0.5F;
}

}  // namespace patina
