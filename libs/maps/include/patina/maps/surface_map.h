#pragma once

#include <Imath/ImathMatrix.h>

#include <array>
#include <filesystem>
#include <memory>
#include <optional>

#include "patina/core/journal.h"
#include "patina/core/parameters.h"
#include "patina/maps/layout.h"

namespace patina {

/// The asset's own material on some of a part, as means by area.
struct MeanMaterial {
  float share = 0;                ///< of the part's area
  std::array<float, 3> colour{};  ///< linear Rec.709
  float roughness = 0;
  float metalness = 0;
};

/// What the asset says that a part is made of.
struct PartMaterial {
  MeanMaterial metal;  ///< where the metalness is over a half
  MeanMaterial other;
  float clear_share = 0;      ///< of its area, that light passes through; holes don't count
  bool is_coloured = false;   ///< it is textured, or has a flat colour other than an exporter's default
  bool varies = false;        ///< the map's own.R/G/B and own_*.Y channels have more than these means
  std::string texture;        ///< the name of its colour texture
  float scratched_share = 0;  ///< of its area, where fine marks of metal show in something else
};

/// A part of the prepared mesh, at the same index.
struct PartInfo {
  std::string object;
  std::string material;
  bool occluder = false;
  bool textured = false;               ///< it has a base colour texture, or vertex colours
  Imath::M44d placement{};             ///< as the mesh's part has it
  std::optional<PartMaterial> look{};  ///< none before the bake, and in format version 1
  int shares_with = -1;                ///< as the mesh's part has it, from format version 3 on
};

/// A file that the asset consists of or names. No later stage may write in its place.
struct AssetFile {
  std::filesystem::path path;  ///< stored from the map's folder
  std::string hash{};          ///< only of one that was there and not read; `inputs` has those that were
};

struct SurfaceHeader {
  std::vector<PartInfo> parts;
  Imath::M44d source_to_model;  ///< as the mesh's; its translation is the recentring
  V3d bounds_min{0};            ///< of the parts that age, in model space
  V3d bounds_max{0};
  double detail_scale = 1;        ///< as the mesh's; marks, microstructure and run-off are sized by it
  double curvature_radius_m = 0;  ///< what curvature.Y was measured over, if it was baked
  double north_degrees = 0;       ///< north is -Z turned clockwise by this, seen from above
  bool kept_uvs = false;          ///< the map lies on the source's own UVs
  Settings parameters;            ///< as resolved
  Settings inputs;                ///< hashes by file name, without folders
  /// The mesh first. Format version 1 has none.
  std::vector<AssetFile> asset_files{};

  /// Of the bounds; never 0.
  double diagonal_m() const { return std::max((bounds_max - bounds_min).length(), 1e-9); }
};

/// From model space to a part's own frame, in real metres.
Imath::M44d baked_rest_frame(const SurfaceHeader& header, std::size_t part);

/// Bits of `SurfaceMap::joins`.
inline constexpr std::uint8_t joins_right = 1;
inline constexpr std::uint8_t joins_below = 2;

struct FlowGraph;

/// Stands for the flow, where channels are asked for by name.
inline constexpr std::string_view flow_channel = "flow";

/// The X, Y and Z channels of a vector.
using SiteVectors = std::array<std::span<const float>, 3>;

inline V3f vector_at(const SiteVectors& vectors, std::size_t site) {
  return {vectors[0][site], vectors[1][site], vectors[2][site]};
}

/// What a mesh's shape decides, for each site.
struct SurfaceMap {
  SurfaceHeader header;
  std::shared_ptr<const Layout> layout;
  /// Always position.X/Y/Z, normal.X/Y/Z and area.Y; uv.U/V (the source's) and colour.R/G/B/A where the mesh has them;
  /// and the maps that were baked. With run-off come runoff_part.Y (-1 for none), runoff_share.Y,
  /// runoff_splash.Y and the flow.
  Channels channels;
  std::vector<std::uint16_t> parts;
  /// Whether the site's neighbour in the image, to the right or below, is its neighbour on the surface too.
  std::vector<std::uint8_t> joins;
  /// For a site at a chart's border, the nearest site across the seam, in any tile; else `no_site`.
  std::vector<Site> links;
  std::shared_ptr<const FlowGraph> flow{};

  std::size_t site_count() const { return layout->site_count(); }
  /// Throws if the map was not baked, and says how to get it.
  const std::vector<float>& channel(std::string_view name) const;
  /// Likewise.
  const FlowGraph& flow_graph() const;
  /// Of "position" or "normal".
  SiteVectors vectors(const std::string& name) const;
};

/// `statue.mesh.glb` for `statue.exr`.
std::filesystem::path prepared_mesh_path(const std::filesystem::path& surface_file);

/// `statue.flow.exr` for `statue.exr`.
std::filesystem::path flow_path(const std::filesystem::path& surface_file);

/// Rounds the channels that are stored as half floats, so that a map in memory equals the same map read back.
void round_as_stored(SurfaceMap& map);

/// Writes the prepared mesh, whose GLB bytes are given, the flow, the other tiles, then `file`, which lists them all.
/// Returns the hash of `file`.
std::string write_surface_map(const std::filesystem::path& file, const SurfaceMap& map, std::string_view mesh_glb,
                              Journal& journal);

/// Reads all tiles. With `wanted`, only the channels for which it is true are kept; parts, joins and links always are.
/// The flow is left null if the map has none beside it.
SurfaceMap read_surface_map(const std::filesystem::path& file, Journal& journal,
                            const std::function<bool(std::string_view channel)>& wanted = {});

/// The header alone, which is quick.
SurfaceHeader read_surface_header(const std::filesystem::path& file, Journal& journal);

/// As the header gives it.
std::size_t read_site_count(const std::filesystem::path& file, Journal& journal);

/// The GLB bytes of a surface map's prepared mesh, checked against their hash.
std::string read_prepared_mesh(const std::filesystem::path& surface_file, Journal& journal);

}  // namespace patina
