#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "patina/maps/thickness_map.h"
#include "patina/mesh/mesh.h"
#include "patina/shading/appearance.h"

namespace patina {

/// A thickness map as it looks.
struct AppearanceMap {
  std::vector<Appearance> sites;
  std::vector<Palette> palettes;  ///< one a part
};

/// The one place where layers become reflectance. Make one for a model, and call it for each frame, from any thread.
/// The surface map, the mesh and the journal must outlive it. The asset's textures are decoded when first needed.
class Evaluator {
 public:
  Evaluator(const SurfaceMap& surface, const Mesh& mesh, Journal& journal);
  ~Evaluator();

  /// Whether a channel of the surface map is needed here, for `read_surface_map`.
  static bool needs_channel(std::string_view channel);

  /// Calls `visit` in parallel, once a site, with the palette of its part, and keeps nothing. Returns all the palettes.
  using Visit = std::function<void(std::size_t site, const Shade&, const Palette&)>;
  std::vector<Palette> shade_each(const ThicknessMap& thickness, const Visit& visit) const;

  AppearanceMap evaluate(const ThicknessMap& thickness) const;

  /// For each site, what to add to the unit normal, in model space, before normalising: the asset's own normal
  /// texture, the slope of the layers' thickness, and their grain.
  std::vector<V3f> tilts(const ThicknessMap& thickness) const;

 private:
  struct Cache;
  const SurfaceMap& surface_;
  std::unique_ptr<Cache> cache_;
};

/// The mean `albedo` by area, of one part or of all.
V3f mean_colour(const AppearanceMap& map, const SurfaceMap& surface, std::optional<std::size_t> part = {});

}  // namespace patina
