#include "painted_place.h"

#include <regex>

#include "part_names.h"
#include "patina/core/text.h"

namespace patina {
namespace {

/// Where the mask starts: after the pattern, if there is one. A file's own name may have an & too.
std::size_t start_of_mask(const std::string& text) {
  const std::size_t sign = text.find('&');
  std::error_code unreadable;
  const bool is_a_file =
      std::filesystem::exists(text, unreadable) || std::filesystem::exists(text.substr(0, text.rfind(':')), unreadable);
  return sign == std::string::npos || is_a_file ? 0 : sign + 1;
}

std::vector<bool> parts_of_place(const SourceText& source, const std::vector<PartInfo>& parts) {
  const std::size_t start = start_of_mask(source.text);
  return source.blame([&] { return matching_parts(parts, start > 0 ? source.text.substr(0, start - 1) : "*", false); });
}

SourceText mask_of_place(SourceText source) {
  source.text = trim(source.text.substr(start_of_mask(source.text)));
  if (!is_vertex_mask(source.text)) source.text = source.folder / source.text;
  return source;
}

}  // namespace

PaintedPlace::PaintedPlace(const SourceText& source, const std::vector<PartInfo>& parts, Inputs& inputs,
                           float unpainted)
    : label(place_label(source.text)),
      has_part(parts_of_place(source, parts)),
      mask(mask_of_place(source), parts, inputs, unpainted) {}

std::string place_label(const std::string& text) {
  const std::size_t start = start_of_mask(text);
  return text.substr(0, start) + std::filesystem::path(text.substr(start)).filename().string();
}

bool is_painted_place(const std::string& text, const std::vector<PartInfo>& parts) {
  constexpr std::size_t ending = 100;
  static const std::regex file(R"(\.(png|jpe?g|tiff?|tga|bmp|webp|exr|hdr|tx|psd|vdb)(:[^./]*)?\s*$)");
  const std::string end = lower_case(text.substr(text.size() - std::min(text.size(), ending)));
  return (is_vertex_mask(text.substr(start_of_mask(text))) || std::regex_search(end, file)) &&
         std::ranges::count(matching_parts(parts, text, true), true) == 0;
}

}  // namespace patina
