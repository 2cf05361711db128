#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "patina/maps/thickness_map.h"
#include "patina/shading/appearance.h"
#include "patina/shading/site_lookup.h"
#include "patina/texturing/source_materials.h"

namespace patina {

/// A point of the mesh, and the width in model space to average over, which is above 0.
struct SurfacePatch {
  std::uint32_t triangle = 0;
  V2f weights{0};  ///< of the triangle's second and third corners
  float footprint_m = 0;
};

/// A patch as it looks.
struct PatchShade {
  Shade shade;
  SourceSample source;  ///< the asset's own material there
  float height_um = 0;  ///< above the surface as it was new; real, so see `SurfaceShader::metres_per_um`
  float exposure = 1;   ///< as baked, if the surface map has it
};

/// The mean appearance of each texel of a thickness map.
struct AppearanceMap {
  std::vector<Appearance> sites;
  std::vector<Palette> palettes;  ///< one a part
};

/// What shading knows of a model at any age. Make one, and a `SurfaceShader` of it for each thickness map. The surface
/// map, the mesh and the journal must outlive it. All functions may be called from any thread.
class Evaluator {
 public:
  Evaluator(const SurfaceMap& surface, const Mesh& mesh, Journal& journal);
  ~Evaluator();

  /// Whether a channel of the surface map is needed here, for `read_surface_map`.
  static bool needs_channel(std::string_view channel);

  /// About what both maps take in memory, with all that shading makes of them.
  static constexpr double bytes_per_site = 130;

  AppearanceMap evaluate(const ThicknessMap& thickness) const;

  const SourceMaterials& source() const;
  const SiteLookup& lookup() const;
  /// A site's point, with its texel as the footprint.
  SurfacePatch patch_of(Site site) const;
  /// The width of the map's texels on a triangle that ages, in model space.
  float texel_m(std::uint32_t triangle) const;

  struct Model;

 private:
  friend class SurfaceShader;
  std::unique_ptr<Model> model_;
};

/// The one place where layers become reflectance. A map's thickness is the mean over a texel, and its marks and its
/// materials' microstructure share that out within the texel. Both arguments must outlive it.
class SurfaceShader {
 public:
  SurfaceShader(const Evaluator& evaluator, const ThicknessMap& thickness);
  ~SurfaceShader();

  /// One a part.
  const std::vector<Palette>& palettes() const;
  /// The length in model space of a real micrometre on the part.
  float metres_per_um(std::size_t part) const;

  /// Runs on the calling thread, and is quickest on many patches that lie close together. No patch affects another.
  /// `masks`, unless empty, gets for each patch in turn how far each of the map's layers covers what is beneath it.
  /// `thickness_um` likewise gets the layers' mean thicknesses in the patch.
  void shade(std::span<const SurfacePatch> patches, std::span<PatchShade> shades, std::span<float> masks = {},
             std::span<float> thickness_um = {}) const;

  /// Calls `visit` in parallel, for each of the sites, with its mean look: that of its marks, with no microstructure.
  void shade_sites(std::span<const Site> sites,
                   const std::function<void(std::size_t index, const Shade&)>& visit) const;

  struct Surface;

 private:
  std::unique_ptr<const Surface> surface_;
};

MetallicRoughness metallic_roughness(const SourceSample& look);

/// The mean `albedo` by area, of one part or of all.
V3f mean_colour(const AppearanceMap& map, const SurfaceMap& surface, std::optional<std::size_t> part = {});

}  // namespace patina
