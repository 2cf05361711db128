#pragma once

#include <filesystem>

#include "patina/core/asset_folder.h"
#include "patina/core/journal.h"
#include "patina/import/import.h"
#include "patina/scene/pose.h"

namespace patina {

/// A mesh file of any format, as a scene in the file's own coordinates.
struct SourceFile {
  std::filesystem::path path;
  AssetFolder folder{};
  Scene scene{};
  std::vector<SourceMaterial> materials{};  ///< one for each of the scene's
  std::vector<SourceTexture> textures{};
  /// What the file or its format says, if anything.
  std::optional<UpAxis> stated_up{};
  std::optional<double> stated_metres_per_unit{};
  std::size_t non_finite_faces = 0;  ///< with NaN or infinite positions, which a conversion left out
  std::size_t loose_points = 0;      ///< of points and lines, likewise
};

/// Throws an error that may not name the file: see `blaming`.
SourceFile read_source_file(const std::filesystem::path& file, const ImportOptions& options, Journal& journal);

/// Each format's reader fills a source that has its path.
void read_gltf(std::string_view bytes, SourceFile& source, Journal& journal);
void read_ply(std::string_view bytes, SourceFile& source, Journal& journal);
void read_usd(SourceFile& source, Journal& journal);
/// OBJ, STL, FBX and DAE.
void read_with_assimp(std::string bytes, SourceFile& source, Journal& journal);

/// For a scene that was not read as glTF, once it has all its materials.
void mark_as_converted(SourceFile& source);

/// Turns text that starts with the mark of UTF-16 into UTF-8. Throws if it is damaged.
void make_utf8(std::string& text, const std::filesystem::path& file);

/// Adds an image to the source's textures, unless it is there already.
TextureUse add_texture(SourceTexture texture, SourceFile& source);

/// The image file or UDIM set that `owner` names. One that is missing gets a warning, and has no bytes. From outside
/// the asset's folder it takes only the pixels, and throws if it is no image. See `settle_tile_sets` too.
SourceTexture read_texture(const std::string& name, const std::filesystem::path& owner, const SourceFile& source,
                           Journal& journal);

/// 0 for what is no number.
inline float unit_factor(float value) {
  return std::isfinite(value) ? saturate(value) : 0;
}

}  // namespace patina
