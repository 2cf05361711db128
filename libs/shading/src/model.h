#pragma once

#include "on_demand.h"
#include "patina/atlas/rasterise.h"
#include "patina/patterns/runs.h"
#include "patina/patterns/site_marks.h"
#include "patina/shading/evaluator.h"

namespace patina {

class ExemplarAges;

/// A family's marks at each site. They hold at any age, so the frames of a time-lapse share them.
struct KeptMarks {
  MarkLaw law;
  std::vector<std::pair<Imath::M44f, V3f>> frames;
  std::string layouts;
  std::shared_ptr<const SiteMarks> samples;
};

struct Evaluator::Model {
  const SurfaceMap& surface;
  const Mesh& mesh;
  SourceMaterials source;
  SiteLookup lookup;
  std::vector<float> texel_widths_m;           ///< by triangle
  std::vector<MetallicRoughness> plain_looks;  ///< by part; right where the source doesn't vary

  mutable OnDemand<std::vector<SurfacePoint>> site_points;
  mutable OnDemand<std::vector<V3f>> grain;  ///< by triangle
  mutable OnDemand<RunField> runs;
  mutable std::mutex marks_mutex;
  mutable std::vector<KeptMarks> marks;
  mutable std::map<std::string, std::shared_ptr<const ExemplarAges>> exemplars;  ///< by hash, under the same lock

  Model(const SurfaceMap& map, const Mesh& prepared, Journal& journal);

  const std::vector<SurfacePoint>& points() const;
};

}  // namespace patina
