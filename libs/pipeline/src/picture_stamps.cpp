#include "patina/pipeline/picture_stamps.h"

#include "patina/core/files.h"
#include "patina/core/hash.h"
#include "patina/core/text.h"
#include "patina/scene/gltf_camera.h"

namespace patina {

JobHash hash_of_shot(const RenderOptions& options, Journal& journal) {
  JobHash hash("render");
  hash.add(resolved_settings(options));
  const auto add_file = [&](const std::filesystem::path& file) {
    require_file(file, journal);
    hash.add(hash_file(file));
  };
  if (const auto environment = options.light.environment_file()) {
    add_file(*environment);
  } else {
    hash.add(lower_case(options.light.environment));
  }
  if (options.camera.file) {
    // Its animation may be in a file beside it, which only reading it finds.
    Journal reading;
    read_gltf_camera(*options.camera.file, options.camera.name.value_or(""), reading);
    for (const std::filesystem::path& file : reading.inputs()) add_file(file);
  }
  return hash;
}

std::string hash_of_changed_tiles(const Mesh& mesh, Journal& journal) {
  std::string hashes;
  for (const SourceTexture& texture : mesh.textures) {
    for (const TextureTile& tile : texture.tiles) {
      journal.note_named(tile.file);
      std::error_code gone;
      const std::string now = std::filesystem::is_regular_file(tile.file, gone) ? hash_file(tile.file) : "";
      if (now != tile.hash) hashes += tile.hash + now;
    }
  }
  return hashes;
}

}  // namespace patina
