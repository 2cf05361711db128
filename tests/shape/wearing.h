#pragma once

#include <gmock/gmock.h>

#include "patina/atlas/rasterise.h"
#include "patina/maps/body.h"
#include "patina/maps/structure.h"
#include "patina/mesh/measures.h"
#include "patina/optics/material.h"
#include "patina/shape/worn_mesh.h"
#include "support/shapes.h"

namespace patina::test {

/// A shape whose loss is given by formula.
struct Wearing {
  Journal journal;
  Mesh mesh;
  SurfaceMap surface;
  ThicknessMap map;
  std::optional<Evaluator> evaluator;
  std::optional<ShapeModel> model;
  std::optional<SurfaceShader> shader;
  std::optional<WornShape> shape;

  /// With a gauge it is a sheet, and otherwise a solid.
  Wearing(Mesh new_shape, float gauge_um, int resolution = 128) : mesh(std::move(new_shape)) {
    surface = rasterise(mesh, make_atlas(mesh, {resolution, std::nullopt}, journal)).map;
    surface.channels[body_channel].assign(surface.site_count(), gauge_um > 0 ? 0 : 1000);
    map.layout = surface.layout;
    map.loss_um = map.polish = std::vector<float>(surface.site_count());
    map.header.materials["steel"] = load_material("steel", journal).resolved;
    map.header.stacks.assign(mesh.parts.size(), {"steel", false, {}});
    for (Stack& stack : map.header.stacks) stack.gauge_um = gauge_um;
    model.emplace(surface, mesh, evaluator.emplace(surface, mesh, journal));
  }

  const WornShape& lose(const std::function<float(const V3f&)>& loss_um) {
    const SiteVectors positions = surface.vectors("position");
    for (std::size_t site = 0; site < map.loss_um.size(); ++site)
      map.loss_um[site] = loss_um(vector_at(positions, site));
    shape.reset();
    return shape.emplace(*model, shader.emplace(*evaluator, map), map);
  }
  const WornShape& lose(float loss_um) {
    return lose([=](const V3f&) { return loss_um; });
  }

  V3f position(const SurfacePatch& patch) const {
    return interpolate(mesh.positions, mesh.triangles[patch.triangle], patch.weights);
  }

  /// At each site's point.
  std::vector<bool> holes() const {
    std::vector<bool> found;
    for (Site site = 0; site < surface.site_count(); ++site) {
      const SurfacePatch patch = evaluator->patch_of(site);
      found.push_back(shape->is_hole(patch.triangle, patch.weights));
    }
    return found;
  }

  double holed_area() const {
    const std::vector<bool> found = holes();
    return static_cast<double>(std::ranges::count(found, true)) / static_cast<double>(found.size());
  }
};

inline Mesh upright_sheet(const std::string& name = "Sheet") {
  return quad({0, 0, 0}, {1, 0, 0}, {0, 1, 0}, name);
}

inline ViewDetail even_detail(float pixel_m) {
  return {[=](const V3f&, float) { return pixel_m; }};
}

}  // namespace patina::test
