#pragma once

#include "patina/bake/bake.h"
#include "patina/growth/growth.h"
#include "patina/import/import.h"
#include "patina/interchange/export_options.h"
#include "patina/render/renderer.h"

// The stages, as functions on values in memory. Each reports its progress to the journal, throws `Cancelled` soon after
// `Journal::cancel`, and gives what its program would. stored_maps.h reads and writes the values.
namespace patina {

/// A mesh as it was imported.
struct Asset {
  Mesh mesh;
  Settings settings;             ///< the import's, as resolved
  Settings hashes;               ///< of the files that were read, by name
  std::vector<AssetFile> files;  ///< the mesh first
  std::vector<std::size_t> spared_parts{};
};

/// A prepared mesh and its surface map, as they would be read back from their files.
struct PreparedSurface {
  Mesh mesh;
  SurfaceMap map;
};

Asset import_asset(const std::filesystem::path& mesh, const ImportOptions& options, Journal& journal);

/// Keeps the parts that this growth leaves as they are from taking texels in the bake. It finds any mistake in the
/// options too, and is quick.
void spare_unaged_parts(Asset& asset, const GrowthOptions& options, Journal& journal);

/// Unwraps, rasterises and bakes.
PreparedSurface bake_surface(Asset asset, const AtlasOptions& atlas, const BakeOptions& bake, Journal& journal);

/// The layers at one age. Keep the `Growth` for other ages on the same surface, which then cost less.
ThicknessMap grow_layers(Growth& growth, const SurfaceMap& surface, double years, Journal& journal,
                         MoreAges more = MoreAges::follow);

/// The layers on a new surface at one age, or at the recipe's own.
ThicknessMap grow_layers(const GrowthOptions& options, const SurfaceMap& surface, std::optional<double> years,
                         Journal& journal);

/// One picture. For several of one surface, keep a `Renderer`, which loads the light and builds the scene once.
Picture render_picture(const PreparedSurface& surface, const ThicknessMap& layers, const RenderOptions& options,
                       WithPasses passes, Journal& journal);

/// Writes a GLB, USD, MaterialX or OpenVDB file, or a folder of textures whose names start with `name`. All files
/// appear together. They carry `job_hash`.
void export_layers(const PreparedSurface& surface, const ThicknessMap& layers, const ExportOptions& options,
                   const std::filesystem::path& output, const std::string& name, Journal& journal,
                   const std::string& job_hash = "");

}  // namespace patina
