#pragma once

#include <functional>

#include "export_model.h"
#include "patina/scene/scene.h"

namespace patina {

/// `export_scene(model)`, in which each of the asset's KHR_materials_variants has the materials that it gives for the
/// model in that variant. So every variant bears the same layers, over its own colours.
Scene with_each_variant(ExportModel& model, const std::function<Scene(ExportModel&)>& export_scene);

/// For outputs whose textures are files, which hold no variants. It visits the model in each variant, with a target
/// whose names have the variant's, and last as it is. For any other output it visits only that.
void for_each_variant(ExportModel& model, const ExportTarget& target,
                      const std::function<void(ExportModel&, const ExportTarget&)>& visit);

/// Likewise but much quicker, for what needs no shading.
void for_each_variant_mesh(const ExportModel& model, const ExportTarget& target,
                           const std::function<void(const Mesh&, const ExportOptions&, const ExportTarget&)>& visit);

}  // namespace patina
