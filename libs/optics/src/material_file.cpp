#include "material_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "patina/core/files.h"
#include "patina/core/parameter_key.h"
#include "patina/core/text.h"
#include "patina/optics/tables.h"

namespace patina {
namespace {

DiffuseLobe named_lobe(const TomlNode& name) {
  std::string key = parameter_key(name.text);
  std::replace(key.begin(), key.end(), ' ', '-');
  std::vector<std::string> names;
  for (const DiffuseModel& model : diffuse_models()) {
    if (model.name == key) return {&model, static_cast<float>(model.knob.standard)};
    names.emplace_back(model.name);
  }
  fail("{}: {}", name.where(), unknown_name("diffuse model", name.text, names));
}

/// `"lambert"`, or `{ model = "oren-nayar", sigma = 0.6 }`.
DiffuseLobe typed_lobe(const TomlNode& entry) {
  if (entry.kind == TomlNode::Kind::scalar) return named_lobe(entry);
  const TomlNode* name = entry.find("model");
  if (name == nullptr)
    fail("{}: diffuse needs a model, as in {{ model = \"oren-nayar\", sigma = 0.6 }}", entry.where());
  DiffuseLobe lobe = named_lobe(*name);
  const DiffuseModel::Knob& knob = lobe.model->knob;
  double value = knob.standard;
  Parameters parameters;
  if (!knob.name.empty())
    parameters.add(std::string(knob.name), value, std::string(knob.help)).range(knob.low, knob.high);
  apply_toml(entry, parameters, {"model"});
  lobe.knob = static_cast<float>(value);
  return lobe;
}

}  // namespace

void parse_value(std::string_view text, TypedSpectrum& value) {
  std::vector<double> numbers;
  for (const std::string& piece : split(text, text.find(';') == std::string_view::npos ? "," : ";")) {
    numbers.push_back(parse<double>(piece));
    if (numbers.back() < 0) fail("'{}' is negative", piece);
    numbers.back() = std::min(numbers.back(), 1e30);
  }
  if (numbers.size() == 1) {
    value.bands = flat_spectrum(static_cast<float>(numbers[0]));
  } else if (numbers.size() == 3) {
    value.bands = Curve{{450, 532, 650}, {numbers[2], numbers[1], numbers[0]}}.bands();
  } else if (numbers.size() == band_count) {
    std::copy(numbers.begin(), numbers.end(), value.bands.begin());
  } else {
    fail("'{}' is {} numbers; give 1, or 3 (for 650, 532 and 450 nm), or 16 (400 to 700 nm), with decimal points", text,
         numbers.size());
  }
}

std::string format_value(const TypedSpectrum& value) {
  return fmt::format("{}", fmt::join(value.bands, ","));
}

double magnitude(const TypedSpectrum& value) {
  return *std::max_element(value.bands.begin(), value.bands.end());
}

void MaterialFile::declare(Parameters& p) {
  p.add("description", description, "one line, for `patina list`");
  p.add("n", n, "the refractive index of a metal or a film").range(0, 100);
  p.add("k", k, "its extinction coefficient").range(0, 100);
  p.add("nk-file", nk_file, "n and k as a table, such as refractiveindex.info's CSV or YAML");
  p.add("colour", colour, "the colour of a layer too thick to see through");
  p.add("reflectance", reflectance, "the same, as a spectrum").range(0, 1);
  p.add("reflectance-file", reflectance_file, "the same, as a table of wavelengths and reflectances");
  p.add("absorption", absorption, "Kubelka and Munk's K, per micrometre").range(0, 1e4);
  p.add("scattering", scattering, "their S, per micrometre").range(0, 1e4);
  p.add("hiding-thickness", hiding_thickness,
        "where a layer of this colour hides its ground; 20um if nothing else says")
      .range(1e-3, 1e6);
  p.add("film-limit", film_limit, "where a film's interference colours have wholly faded").range(0.01, 2);
  p.add("roughness", roughness, "of its highlight, as in glTF; 0.25 for a metal and 0.6 for the rest").range(0, 1);
  p.add("polished-roughness", polished_roughness, "the roughness that `polish` leaves").range(0, 1);
  p.add("gloss", gloss, "1 for a closed surface such as paint, 0 for chalk").range(0, 1);
  p.add("lustre", lustre, "the share of its colour that comes back as a highlight, as in a dense oxide").range(0, 1);
  p.add("wetting", wetting, "1 if it soaks into what lies beneath, and darkens it").range(0, 1);
  p.add("bleaching", bleaching, "1 if it takes all the hue from what lies beneath, as sunlight does").range(0, 1);
  p.add("finish-thickness", finish_thickness, "where a layer's own roughness and gloss have taken over")
      .range(1e-3, 1e6);
  p.add("barrier", barrier, "the thickness at which a layer of it all but stops corrosion beneath").range(1e-3, 1e6);
  p.add("grit", grit, "a shorthand for grit of a millimetre with this typical slope").range(0, 1).formerly("grain");
  p.add("mottle", mottle, "a shorthand for grit of 4mm whose colour and roughness stray by this share").range(0, 0.5);
  p.add("patchiness", patchiness, "how far a layer too thin to hide its ground breaks into islands").range(0, 1);
  p.add("patch-size", patch_size, "across those islands").range(2e-5, 0.25);
  p.add("lip", lip, "how far a coat curls up at the rim of a hole").range(0, 1e4);
  p.add("lodging", lodging, "how far a deposit of it follows the joints, the pieces and the pores of its ground")
      .range(0, 4);
  p.add("stain", stain, "the preset material that a leak brings out of a base; by default soot");
  p.add("translucency", translucency, "the share of its diffuse light that goes on into a base").range(0, 1);
  p.add("mean-free-path", mean_free_path,
        "between scatterings inside a solid base; without it the base is a thin sheet")
      .range(1e-6, 10);
}

MaterialFile material_file_from(const TomlNode& document, Journal& journal) {
  MaterialFile file;
  Parameters parameters;
  file.declare(parameters);
  apply_toml(document, parameters, {"diffuse", "microstructure"});
  if (const TomlNode* list = document.find("microstructure")) file.microstructure = feature_tables_from(*list, journal);
  if (const TomlNode* diffuse = document.find("diffuse")) file.diffuse = typed_lobe(*diffuse);
  return file;
}

MaterialFile stored_material_file(std::string_view resolved, const std::string& where) {
  Journal unrecorded;  // a map of version 2 names its kinds, and has none of their numbers
  return material_file_from(parse_toml(resolved, where), unrecorded);
}

void inline_tables(MaterialFile& file, const std::string& where, Journal& journal) {
  if (file.nk_file) {
    if (file.n || file.k) fail("{}: nk-file and n or k say the same thing; keep one", where);
    const IndexCurves index = parse_index_table(read_text(*file.nk_file, journal), file.nk_file->string());
    file.n = {index.n.bands()};
    file.k = {index.k.bands()};
  }
  if (file.reflectance_file) {
    if (file.reflectance) fail("{}: reflectance-file and reflectance say the same thing; keep one", where);
    const std::filesystem::path& table = *file.reflectance_file;
    file.reflectance = {parse_reflectance_table(read_text(table, journal), table.string()).bands()};
  }
}

std::string material_toml(const MaterialFile& file) {
  std::string toml;
  for (const auto& [key, value] : resolved_settings(file)) toml += fmt::format("{} = {}\n", key, toml_string(value));
  const DiffuseModel& model = *file.diffuse.model;
  const std::string knob = model.knob.name.empty() ? "" : fmt::format(", {} = {}", model.knob.name, file.diffuse.knob);
  return toml + feature_tables_toml(file.microstructure) +
         fmt::format("diffuse = {{ model = \"{}\"{} }}\n", model.name, knob);
}

}  // namespace patina
