#pragma once

#include <optional>

#include "feature_table.h"
#include "patina/optics/colour.h"
#include "patina/optics/diffuse.h"
#include "patina/optics/spectrum.h"

namespace patina {

/// A spectrum as it is typed: one value for all wavelengths; three, for 650, 532 and 450 nm; or one a band.
struct TypedSpectrum {
  Spectrum bands{};
};

void parse_value(std::string_view text, TypedSpectrum& value);
std::string format_value(const TypedSpectrum& value);
inline std::string value_hint(const TypedSpectrum&) {
  return "SPECTRUM";
}
double magnitude(const TypedSpectrum& value);

/// The keys of a material's file.
struct MaterialFile {
  std::string description;
  std::optional<TypedSpectrum> n;
  std::optional<TypedSpectrum> k;
  std::optional<std::filesystem::path> nk_file;
  std::optional<Colour> colour;
  std::optional<TypedSpectrum> reflectance;
  std::optional<std::filesystem::path> reflectance_file;
  std::optional<TypedSpectrum> absorption;
  std::optional<TypedSpectrum> scattering;
  std::optional<Thickness> hiding_thickness;
  Thickness film_limit{0.5};
  std::optional<double> roughness;
  double polished_roughness = 0.15;
  double gloss = 0;
  double lustre = 0;
  double wetting = 0;
  double bleaching = 0;
  Thickness finish_thickness{2};
  std::optional<Thickness> barrier;
  double grit = 0;
  TypedSpectrum mottle;
  std::vector<FeatureTable> microstructure;
  double patchiness = 0;
  Length patch_size{0.002};
  Thickness lip{0};
  double lodging = 0;
  std::optional<std::string> stain;
  double translucency = 0;
  std::optional<Length> mean_free_path;
  DiffuseLobe diffuse;

  void declare(Parameters& p);
};

MaterialFile material_file_from(const TomlNode& document, Journal& journal);

/// From `Material::resolved`.
MaterialFile stored_material_file(std::string_view resolved, const std::string& where);

/// Reads the tables that the file names, and fills in `n`, `k` or `reflectance` from them.
void inline_tables(MaterialFile& file, const std::string& where, Journal& journal);

std::string material_toml(const MaterialFile& file);

}  // namespace patina
