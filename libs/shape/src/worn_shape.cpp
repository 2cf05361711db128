#include "shape_state.h"

namespace patina {
ShapeModel::ShapeModel(const SurfaceMap& surface, const Mesh& mesh, const Evaluator& evaluator)
    : data_(new Data{surface, mesh, evaluator}) {
  for (std::uint32_t part = 0; part < mesh.parts.size(); ++part) {
    const std::uint32_t owner = data_->owners.emplace_back(texel_owner(mesh.parts, part));
    data_->to_owners.emplace_back(owner == part ? Imath::M44d()
                                                : mesh.parts[part].placement.inverse() * mesh.parts[owner].placement);
  }
}

ShapeModel::~ShapeModel() = default;

WornShape::State::State(const ShapeModel::Data& data, const SurfaceShader& surface_shader,
                        const ThicknessMap& thickness)
    : model(data), shader(surface_shader), map(thickness), walls(model, map.header) {
  const std::vector<float> consumptions = walls.body.greatest_consumptions(map.loss_um);
  for (const std::uint32_t owner : model.owners) {
    parts.push_back({map.header.stacks[owner].gauge_um > 0, consumptions[owner], Structure::of(map.header, owner)});
  }
  find_rust();
  find_holes();
  find_rounding();
  for (std::size_t part = 0; part < parts.size(); ++part) {
    const WornPart& owner = parts[model.owners[part]];
    const bool can_wear = !model.mesh.parts[part].occluder;
    parts[part].has_holes = can_wear && owner.has_holes;
    parts[part].is_rounded = can_wear && owner.is_rounded;
    parts[part].rust = owner.rust;
  }
  slump = Slump::of(*this);
}

SiteBlend WornShape::State::sites_at(std::uint32_t triangle, const V2f& weights) const {
  const Mesh& mesh = model.mesh;
  if (!ages(mesh, triangle)) return {{no_site}, {1}};
  return model.evaluator.lookup().at(mesh.triangle_tiles[triangle],
                                     interpolate(mesh.map_uvs, mesh.triangles[triangle], weights));
}

Site WornShape::State::nearest_site(std::uint32_t triangle, const V2f& weights) const {
  const Mesh& mesh = model.mesh;
  return model.evaluator.lookup().nearest(mesh.triangle_tiles[triangle],
                                          interpolate(mesh.map_uvs, mesh.triangles[triangle], weights));
}

WornShape::WornShape(const ShapeModel& model, const SurfaceShader& shader, const ThicknessMap& thickness)
    : state_(std::make_unique<State>(model.data(), shader, thickness)) {}

WornShape::~WornShape() = default;

bool WornShape::sags() const {
  return state_->slump.has_value();
}

V3f WornShape::sagged_normal(const SurfacePatch& patch, const V3f& normal) const {
  const Mesh& mesh = state_->model.mesh;
  if (!state_->slump || !state_->slump->moves(mesh.triangle_parts[patch.triangle])) return normal;
  const V3f point = interpolate(mesh.positions, mesh.triangles[patch.triangle], patch.weights);
  return (normal * state_->slump->turn_at(point)).normalized();
}

const SurfaceShader& WornShape::shader() const {
  return state_->shader;
}

}  // namespace patina
