#pragma once

#include <map>
#include <optional>

#include "patina/core/journal.h"
#include "patina/mesh/glb_builder.h"
#include "patina/picture/image.h"

namespace patina {

/// The asset's own materials, in glTF's terms. A texture goes into the file once, untouched wherever glTF allows it.
class OwnMaterials {
 public:
  OwnMaterials(GlbBuilder& glb, const Mesh& mesh, Journal& journal) : glb_(glb), mesh_(mesh), journal_(journal) {}

  /// An item for the document's materials. Adds the textures that it needs.
  nlohmann::json describe(const SourceMaterial& material);

  /// Gives `item` the material's emission, whose texture lies on the UV set of that number.
  void add_emission(const SourceMaterial& material, int uv_set, nlohmann::json& item);

 private:
  std::optional<int> add_whole(const TextureUse& use, bool is_colour);
  std::optional<int> add_roughness_and_metalness(const SourceMaterial& material);

  GlbBuilder& glb_;
  const Mesh& mesh_;
  Journal& journal_;
  std::map<std::pair<int, bool>, std::optional<int>> added_;
};

/// A material without its textures and its emission.
nlohmann::json plain_material(const SourceMaterial& material);

}  // namespace patina
