#include "previewer.h"

namespace patina {
namespace {

/// Marks are drawn at any zoom, so a site for every four pixels of the whole picture loses little. A camera that is
/// placed by hand may be at any distance.
std::size_t sites_shown(const RenderOptions& options, const SurfaceMap& surface) {
  constexpr double least_sites = 40'000;
  const CameraOptions& camera = options.camera;
  if (camera.position || camera.file) return surface.site_count();
  const PixelSize size = options.size.value_or(PixelSize{});
  return static_cast<std::size_t>(std::max(least_sites, 0.25 * size.width * size.height * camera.zoom * camera.zoom));
}

constexpr std::size_t preview_budget_bytes = std::size_t{1} << 28;

}  // namespace

Previewer::Previewer(const PreparedSurface& surface, const RenderOptions& options)
    : mesh_(surface.mesh),
      options_(options),
      map_(coarsened(surface, sites_shown(options, surface.map))),
      grown_(map_, preview_budget_bytes) {}

const Renderer& Previewer::renderer(Journal& journal) {
  return renderer_.get(journal, "", [&](Journal& own) {
    return std::make_unique<Renderer>(mesh_, map_, options_, WithPasses::no, own);
  });
}

}  // namespace patina
