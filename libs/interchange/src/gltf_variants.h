#pragma once

#include <functional>

#include "export_model.h"
#include "patina/scene/scene.h"

namespace patina {

/// `export_scene(model)`, in which each of the asset's KHR_materials_variants has the materials that it gives for the
/// model in that variant. So every variant bears the same layers, over its own colours.
Scene with_each_variant(ExportModel& model, const std::function<Scene(ExportModel&)>& export_scene);

}  // namespace patina
