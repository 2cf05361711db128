#pragma once

#include "patina/core/journal.h"
#include "patina/mesh/mesh.h"
#include "patina/picture/image.h"
#include "patina/scene/scene.h"

namespace patina {

/// Adds an image, which must be PNG, JPEG or WebP. Returns its number.
int add_image(Scene& scene, const std::string& name, std::string encoded);

/// Adds a texture on an image, that wraps and filters as `use` does. Returns its number.
int add_texture(Scene& scene, int image, const TextureUse& use);

/// None, with a warning, if it can't be read.
std::optional<Image> decode_texture(const SourceTexture& texture, Journal& journal);

/// As a PNG must hold it: a colour that came from a floating-point file gets the sRGB curve.
Image with_srgb_curve(Image image);

/// Puts the first `count` of the mesh's textures back into a glTF source's images, where a material still uses them. A
/// texture whose image is missing is taken off its materials.
void restore_images(Scene& scene, const Mesh& mesh, std::size_t count, Journal& journal);

}  // namespace patina
