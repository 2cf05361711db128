#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "patina/core/journal.h"
#include "patina/optics/diffuse.h"
#include "patina/optics/kubelka_munk.h"
#include "patina/optics/micro_feature.h"

namespace patina {

/// The complex refractive index n + ik.
struct RefractiveIndex {
  Spectrum n{};
  Spectrum k{};
};

/// How light goes on into a base that is not opaque.
struct Translucency {
  float share = 0;             ///< of the diffuse light, which enters and is not sent straight back
  float mean_free_path_m = 0;  ///< of a random walk; 0 for a thin sheet, which light just crosses
  float cosine_power = 1;      ///< the modified Lambert exponent of the way in

  bool is_solid() const { return share > 0 && mean_free_path_m > 0; }
};

/// What a base or a layer is made of. Any material can be either.
struct Material {
  std::string name;  ///< its file's, without the extension
  std::string description;

  /// With a pigment too, a thin layer on a metal is a coherent film. Without one, the material is a metal.
  std::optional<RefractiveIndex> index;
  std::optional<Pigment> pigment;
  float film_limit_um = 0;  ///< where the film has wholly given way to the pigment

  DiffuseLobe diffuse;
  Translucency translucency;

  float roughness = 0;               ///< perceptual, as in glTF: GGX's alpha is its square
  float polished_roughness = 0;      ///< after `polish`
  float gloss = 0;                   ///< the share of a smooth dielectric's reflection that its surface has
  float lustre = 0;                  ///< the share of its colour that comes back as a highlight, as a metal's does
  float wetting = 0;                 ///< 1 if it soaks into what lies beneath, and darkens it
  float bleaching = 0;               ///< 1 if it takes all the hue from what lies beneath, and leaves its lightness
  float finish_thickness_um = 0;     ///< a layer this thick has all but replaced the finish beneath with its own
  float barrier_um = 0;              ///< a layer this thick all but stops corrosion beneath it; 0 if none does
  std::optional<std::string> stain;  ///< the material that a leak brings out of it

  std::vector<MicroFeature> microstructure;
  float patchiness = 0;    ///< how far a layer too thin to hide its ground breaks into islands that do
  float patch_size_m = 0;  ///< of those islands
  float lip_um = 0;        ///< how far a coat curls up at the rim of a hole
  float lodging = 0;       ///< how far a deposit of it follows the joints, the pieces and the pores of its ground

  /// The material as TOML that needs no other file. `parse_material` gives exactly the same material back.
  std::string resolved;

  bool is_metal() const { return !pigment; }
};

/// A preset by name, or a file by a path relative to the folder `beside`.
Material load_material(std::string_view name_or_path, Journal& journal, const std::filesystem::path& beside = {});

/// From `Material::resolved`, as a thickness map's header holds it.
Material parse_material(const std::string& name, std::string_view resolved);

}  // namespace patina
