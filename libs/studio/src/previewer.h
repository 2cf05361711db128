#pragma once

#include "kept.h"
#include "patina/studio/grown_maps.h"
#include "patina/studio/trials.h"

namespace patina {

/// A surface with no more texels than a small picture shows, and all that lasts between pictures of it.
class Previewer {
 public:
  /// The options must have a size. The surface must outlive it.
  Previewer(const PreparedSurface& surface, const RenderOptions& options);

  ThicknessMap grow(Growth& growth, double years, Journal& journal) { return grown_.at(growth, years, journal); }
  /// It is made again when its panorama or its camera's file has changed.
  const Renderer& renderer(Journal& journal);

 private:
  const Mesh& mesh_;
  RenderOptions options_;
  SurfaceMap map_;
  GrownMaps grown_;
  Kept<Renderer> renderer_;
};

}  // namespace patina
