#pragma once

#include "patina/scene/accessors.h"

// glTF files for tests to read.
namespace patina::test {

/// One shape, which each of the nodes places. Its second UV set is half its first.
Scene instanced_scene(const Mesh& shape, const Json& nodes, const Json& material = Json::object());

/// The same as a file. `more` is added to the document.
std::string instanced_glb(const Mesh& shape, const Json& nodes, const Json& material = Json::object(),
                          const Json& more = Json::object());

/// The scene's first.
Json& first_primitive(Scene& scene);

/// Adds an encoded image and a texture on it.
void add_encoded_texture(Scene& scene, std::string encoded, const Json& sampler = Json::object());

/// Binds every vertex of the first primitive to one joint.
void bind_to_joint(Scene& scene, int node, int joint, const Imath::M44f& unbind = {});

}  // namespace patina::test
