#include "patina/shading/source_textures.h"

#include "patina/core/error.h"
#include "patina/picture/image_files.h"

namespace patina {

std::optional<Image> decode_texture(const Mesh& mesh, const TextureUse& use, Journal& journal) {
  if (!use) return std::nullopt;
  const SourceTexture& texture = mesh.textures[use.texture];
  try {
    return decode_image(texture.bytes, texture.name);
  } catch (const Error& error) {
    journal.warn(fmt::format("{}; this texture is left out", error.what()));
    return std::nullopt;
  }
}

}  // namespace patina
