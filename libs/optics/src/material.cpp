#include "patina/optics/material.h"

#include "material_file.h"
#include "patina/core/presets.h"
#include "patina/optics/recolour.h"

namespace patina {
namespace {

constexpr float standard_hiding_um = 20;

std::optional<RefractiveIndex> index_of(const MaterialFile& file) {
  if (!file.n && !file.k) return std::nullopt;
  if (!file.n || !file.k) fail("n and k go together; add {}", file.n ? "k, which is 0 for a clear film" : "n");
  if (*std::min_element(file.n->bands.begin(), file.n->bands.end()) <= 0) fail("n must be above 0 at each wavelength");
  return RefractiveIndex{file.n->bands, file.k->bands};
}

/// K and S follow from any two of a colour, K, S and a hiding thickness.
std::optional<Pigment> pigment_of(const MaterialFile& file) {
  if (file.colour && file.reflectance) fail("colour and reflectance say the same thing; keep one");
  if (!file.colour && !file.reflectance) {
    if (file.hiding_thickness) fail("hiding-thickness needs a colour or a reflectance");
    if (!file.absorption && !file.scattering) return std::nullopt;
    return Pigment{file.absorption.value_or(TypedSpectrum{}).bands, file.scattering.value_or(TypedSpectrum{}).bands};
  }
  if ((file.absorption ? 1 : 0) + (file.scattering ? 1 : 0) + (file.hiding_thickness ? 1 : 0) > 1) {
    fail("with a colour or a reflectance, give only one of hiding-thickness, absorption and scattering");
  }
  const Spectrum opaque =
      file.reflectance ? file.reflectance->bands : spectrum_from_rgb(file.colour.value_or(Colour{}).rgb);
  const float hiding_um =
      file.hiding_thickness ? static_cast<float>(file.hiding_thickness->micrometres) : standard_hiding_um;
  Pigment pigment;
  for (std::size_t band = 0; band < band_count; ++band) {
    const float ratio = absorption_ratio(opaque[band]);
    // Every band hides at the same thickness, so a thin coat over black has the hue of a thick one.
    pigment.scattering[band] = file.scattering   ? file.scattering->bands[band]
                               : file.absorption ? file.absorption->bands[band] / std::max(ratio, 1e-6F)
                                                 : hiding_scattering(opaque[band], hiding_um);
    pigment.absorption[band] = ratio * pigment.scattering[band];
  }
  return pigment;
}

std::vector<MicroFeature> microstructure_of(const MaterialFile& file, bool is_metal) {
  // Of grit a millimetre across, seen at half that size, for a slope of 1.
  constexpr float grit_height_um = 540;
  std::vector<MicroFeature> features;
  features.reserve(file.microstructure.size() + 2);
  for (const FeatureTable& table : file.microstructure) features.push_back(table.feature());
  FeatureTable grit;
  if (file.grit > 0) {
    features.push_back(grit.feature());
    features.back().height_um = grit_height_um * static_cast<float>(file.grit);
  }
  if (const V3f mottle = rgb_from_spectrum(file.mottle.bands); mottle != V3f(0)) {
    grit.size = {0.004};
    grit.contrast.shares = is_metal ? V3d(0) : V3d(mottle);
    grit.roughness = mottle.y / 2;
    features.push_back(grit.feature());
  }
  return features;
}

Material build_material(const std::string& name, const MaterialFile& file, const std::string& where) {
  Material material;
  try {
    material.index = index_of(file);
    material.pigment = pigment_of(file);
    if (!material.index && !material.pigment)
      fail("a material needs n and k, a colour, a reflectance, or absorption and scattering");
    if (file.mean_free_path && file.translucency == 0) fail("mean-free-path needs a translucency above 0");
  } catch (const Error& error) {
    fail("{}: {}", where, error.what());
  }
  material.name = name;
  material.description = file.description;
  material.film_limit_um = static_cast<float>(file.film_limit.micrometres);
  material.diffuse = file.diffuse;
  material.translucency.share = static_cast<float>(file.translucency);
  material.translucency.mean_free_path_m = static_cast<float>(file.mean_free_path.value_or(Length{}).metres);
  material.translucency.cosine_power = file.diffuse.model->cosine_power(file.diffuse.knob);
  material.roughness = static_cast<float>(file.roughness.value_or(material.is_metal() ? 0.25 : 0.6));
  material.polished_roughness = std::min(material.roughness, static_cast<float>(file.polished_roughness));
  material.gloss = static_cast<float>(file.gloss);
  material.lustre = static_cast<float>(file.lustre);
  material.wetting = static_cast<float>(file.wetting);
  material.bleaching = static_cast<float>(file.bleaching);
  material.finish_thickness_um = static_cast<float>(file.finish_thickness.micrometres);
  material.barrier_um = static_cast<float>(file.barrier.value_or(Thickness{}).micrometres);
  material.microstructure = microstructure_of(file, material.is_metal());
  material.patchiness = static_cast<float>(file.patchiness);
  material.patch_size_m = static_cast<float>(file.patch_size.metres);
  material.lip_um = static_cast<float>(file.lip.micrometres);
  material.lodging = static_cast<float>(file.lodging);
  material.stain = file.stain;
  material.resolved = material_toml(file);
  return material;
}

}  // namespace

Material load_material(std::string_view name_or_path, Journal& journal, const std::filesystem::path& beside) {
  const MaterialName name(name_or_path);
  if (name.is_own) return load_material(name.plain, journal, beside);
  if (name.colour) {
    const V3f rgb = name.colour->rgb;
    Material material = recoloured(load_material(name.plain.empty() ? "paint" : name.plain, journal, beside), rgb);
    material.name += hex_from_rgb(rgb);
    return material;
  }
  const std::filesystem::path path = find_preset("material", name_or_path, beside);
  MaterialFile file = material_file_from(read_toml(path, journal), journal);
  inline_tables(file, path.string(), journal);
  return build_material(path.stem().string(), file, path.string());
}

Material parse_material(const std::string& name, std::string_view resolved) {
  const std::string where = "the stored material " + name;
  return build_material(name, stored_material_file(resolved, where), where);
}

}  // namespace patina
