#include "outside_images.h"

#include "patina/core/error.h"
#include "patina/picture/bare_image.h"
#include "patina/picture/texture_cache.h"

namespace patina {
namespace {

void tell_of_outside(const std::filesystem::path& file, Journal& journal) {
  journal.notice(fmt::format("read the texture {} from outside the asset's folder", file.lexically_normal().string()));
}

}  // namespace

void admit_outside_image(SourceTexture& texture, const std::filesystem::path& file, const SourceFile& source,
                         Journal& journal) {
  try {
    BareImage bare = bare_image(texture.bytes, texture.name);
    texture.name = std::move(bare.name);
    texture.bytes = std::move(bare.bytes);
  } catch (const Error&) {
    source.folder.require(file, source.path);
  }
  tell_of_outside(file, journal);
}

void admit_outside_tiles(const SourceTexture& set, const SourceFile& source, Journal& journal) {
  std::unique_ptr<TextureCache> cache;
  for (const TextureTile& tile : set.tiles) {
    if (source.folder.holds(tile.file)) continue;
    if (!cache) cache = make_texture_cache();
    try {
      cache->open(tile.file);
    } catch (const Error&) {
      source.folder.require(tile.file, source.path);
    }
    tell_of_outside(std::filesystem::proximate(tile.file).replace_filename(set.name), journal);
  }
}

}  // namespace patina
