#pragma once

#include "patina/bake/bake.h"
#include "patina/maps/site_graph.h"
#include "patina/trace/tracer.h"
#include "patina/volume/distance_field.h"

namespace patina {

/// One bake under way: its inputs, and what the maps share, which is made when it is first asked for. Ask from outside
/// parallel loops.
class Baking {
 public:
  Baking(const Mesh& mesh, Raster& raster, const BakeOptions& options, Journal& journal);

  const Mesh& mesh;
  const BakeOptions& options;
  const std::vector<SurfacePoint>& points;
  SurfaceMap& map;
  Journal& journal;

  std::size_t site_count() const { return points.size(); }
  V3f position(std::size_t site) const { return {positions_[0][site], positions_[1][site], positions_[2][site]}; }
  V3f normal(std::size_t site) const { return {normals_[0][site], normals_[1][site], normals_[2][site]}; }
  /// The level unit vector towards a bearing.
  V3f towards(double bearing_degrees) const;

  /// Another map's values, which are baked now if they have not been.
  const std::vector<float>& baked(std::string_view name);
  const Tracer& tracer();
  const SiteGraph& graph();
  /// The diagonal of the model's bounds, when it is turned about up so as to make that least.
  float diagonal();
  /// A field that is fine and deep enough to probe with this radius. It lasts until the next call.
  const DistanceField& distance_field(float radius_m, std::string_view flag);

 private:
  std::array<std::span<const float>, 3> positions_;
  std::array<std::span<const float>, 3> normals_;
  std::unique_ptr<Tracer> tracer_;
  std::optional<SiteGraph> graph_;
  float diagonal_ = 0;
  std::unique_ptr<DistanceField> field_;
  float field_radius_m_ = 0;
};

}  // namespace patina
