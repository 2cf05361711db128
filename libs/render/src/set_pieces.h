#pragma once

#include "patina/core/journal.h"
#include "patina/render/options.h"
#include "patina/trace/tracer.h"

namespace patina {

enum class PartRole : std::uint8_t { model, holdout, shadow_catcher };

/// The parts that stand in for things in a photographed plate. They shade the model and show in it, but the camera sees
/// the backdrop in their place, and their own shadows are in that already.
class SetPieces {
 public:
  /// Throws for a name that matches no part.
  SetPieces(const Mesh& mesh, const LightOptions& light, float clearance);

  bool empty() const { return !tracer_; }
  PartRole role_of(std::size_t part) const { return roles_[part]; }
  /// Whether any of them is in the way. There must be some.
  bool block(const Ray& ray) const { return tracer_->occluded(ray); }

 private:
  std::vector<PartRole> roles_;
  std::optional<Tracer> tracer_;
};

}  // namespace patina
