#include "oiio.h"

#include <dlfcn.h>

#include "named_primaries.h"

namespace patina {
namespace {

Imf::Chromaticities chromaticities_of(const OIIO::ImageSpec& spec) {
  if (std::array<Imath::V2f, 4> xy;
      spec.getattribute("chromaticities", OIIO::TypeDesc(OIIO::TypeDesc::FLOAT, 8), xy.data())) {
    return {xy[0], xy[1], xy[2], xy[3]};
  }
  // The ASWF Color Interop Forum's names are "TRANSFER_PRIMARIES_STATE".
  const std::string name = spec.get_string_attribute("colorInteropID");
  for (const auto& [primaries, chromaticities] : named_primaries) {
    if (name.find(std::string("_") + primaries + "_") != std::string::npos) return chromaticities;
  }
  return {};
}

/// White is adapted by Bradford's transform (Lam 1985).
Imath::M33f matrix_to_rec709(const OIIO::ImageSpec& spec) {
  const Imf::Chromaticities own = chromaticities_of(spec);
  if (own == Imf::Chromaticities()) return {};
  const Imath::M44f cones(0.8951F, -0.7502F, 0.0389F, 0, 0.2664F, 1.7135F, -0.0685F, 0, -0.1614F, 0.0367F, 1.0296F, 0,
                          0, 0, 0, 1);
  const Imath::M44f from = Imf::RGBtoXYZ(own, 1) * cones;
  const Imath::M44f to = Imf::RGBtoXYZ({}, 1) * cones;
  const Imath::M44f m = from * Imath::M44f().setScale((V3f(1) * to) / (V3f(1) * from)) * to.inverse();
  return {m[0][0], m[0][1], m[0][2], m[1][0], m[1][1], m[1][2], m[2][0], m[2][1], m[2][2]};
}

/// OpenImageIO 2.5 lets its libtiff print the errors of a file in memory. We report them ourselves.
bool silence_libtiff() {
  for (const char* name : {"TIFFSetErrorHandler", "TIFFSetWarningHandler"}) {
    if (void* set_handler = dlsym(RTLD_DEFAULT, name)) reinterpret_cast<void* (*)(void*)>(set_handler)(nullptr);
  }
  return true;
}

}  // namespace

void set_up_oiio() {
  [[maybe_unused]] static const bool is_set_up =
      silence_libtiff() && OIIO::attribute("threads", 1) && OIIO::attribute("exr_threads", -1);
}

OIIO::ImageSpec reading_hints() {
  OIIO::ImageSpec hints;
  hints["oiio:UnassociatedAlpha"] = 1;
  return hints;
}

void note_format(const OIIO::ImageInput& input, Image& image) {
  const OIIO::ImageSpec& spec = input.spec();
  const std::string format = input.format_name();
  const bool is_float = spec.format.is_floating_point();
  image.is_linear = is_float && !std::string(spec.get_string_attribute("colorInteropID")).starts_with("srgb_");
  image.is_eight_bit = spec.format == OIIO::TypeUInt8;
  image.is_premultiplied = image.channels % 2 == 0 && (format == "openexr" || format == "tiff" || format == "webp") &&
                           spec.get_int_attribute("oiio:UnassociatedAlpha") == 0;
  if (is_float) image.to_rec709 = matrix_to_rec709(spec);
}

std::string short_cause(const std::string& error) {
  return error.empty() ? "it is damaged or cut short" : error.substr(0, error.find('\n'));
}

}  // namespace patina
