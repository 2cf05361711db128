#include "masks.h"

#include "patina/core/files.h"
#include "patina/core/parallel.h"
#include "patina/core/text.h"
#include "patina/core/udim.h"
#include "patina/maps/coarse_sites.h"
#include "patina/maps/thickness_map.h"
#include "patina/optics/colour.h"
#include "patina/picture/image_files.h"
#include "patina/volume/volume_file.h"

namespace patina {
namespace {

constexpr std::string_view set_token = "<SET>";
constexpr std::string_view mask_channels = "rgba";

/// Without a chosen channel it is the grey as stored, by its alpha, so that paint on a clear layer works.
float mask_value(const V4f& colour, const std::string& channel, float unpainted) {
  if (channel.empty()) return mix(unpainted, (colour.x + colour.y + colour.z) / 3, colour.w);
  return colour[static_cast<int>(mask_channels.find(channel))];
}

/// 1 where an ID is the wanted one, as nearly as a JPEG keeps it.
float likeness_of_ids(const V4f& stored, bool is_linear, const V3f& srgb) {
  V3f colour(stored.x, stored.y, stored.z);
  for (int c = 0; c < 3 && is_linear; ++c) colour[c] = srgb_from_linear(colour[c]);
  return smoothstep(0.12F, 0.05F, (colour - srgb).length()) * stored.w;
}

/// It is decided before any filtering, since a blend of
/// two IDs may be a third.
Image where_coloured(const Image& ids, const V3f& srgb) {
  Image mask(ids.width, ids.height, 1);
  parallel_for(mask.pixel_count(), [&](std::size_t pixel) {
    const V4f stored = ids.rgba(static_cast<int>(pixel % ids.width), static_cast<int>(pixel / ids.width));
    mask.values[pixel] = likeness_of_ids(stored, ids.is_linear, srgb);
  });
  return mask;
}

std::string with_token(std::string name, std::string_view token, const std::string& value) {
  const std::size_t at = name.find(token);
  return at == std::string::npos ? name : name.replace(at, token.size(), value);
}

}  // namespace

bool is_vertex_mask(const std::string& text) {
  return lower_case(trim(text.substr(0, text.find(':')))) == "vertex";
}

Mask::Mask(const SourceText& source, const std::vector<PartInfo>& parts, Inputs& inputs, float unpainted)
    : journal_(inputs.journal()), file_(source.text), unpainted_(unpainted) {
  const std::size_t colon = source.text.rfind(':');
  if (colon != std::string::npos && source.text.find_first_of("./", colon) == std::string::npos) {
    file_ = source.text.substr(0, colon);
    selector_ = source.text.substr(colon + 1);
  }
  is_volume_ = extension_of(file_) == ".vdb";
  if (!is_volume_) selector_ = lower_case(selector_);
  is_layer_ = extension_of(file_) == ".exr" && selector_.size() > 1 && !selector_.starts_with('#');
  if (is_layer_) {
    source.blame([&] { read_thickness_header(file_, journal_); });
  } else if (!is_volume_ && selector_.starts_with('#')) {
    const V3f rgb = source.blame([&] { return parse<Colour>(selector_).rgb; });
    id_colour_ = V3f(srgb_from_linear(rgb.x), srgb_from_linear(rgb.y), srgb_from_linear(rgb.z));
  } else if (!is_volume_ && (selector_.size() > 1 || mask_channels.find(selector_) == std::string_view::npos)) {
    source.reject(fmt::format("'{}' is not a channel; choose r, g, b or a, or a colour such as #ff0000", selector_));
  }
  if (is_volume_ || is_layer_) {
    inputs.note("mask", file_);
  } else if (!is_vertex_mask(file_)) {
    find_sheets(parts, inputs);
  }
}

void Mask::find_sheets(const std::vector<PartInfo>& parts, Inputs& inputs) {
  const bool has_tiles = has_udim(file_);
  const bool has_sets = file_.string().find(set_token) != std::string::npos;
  std::set<std::string> materials;
  for (const PartInfo& part : parts) {
    if (has_sets && !part.occluder) materials.insert(part.material);
  }
  for (const std::string& material : has_sets ? materials : std::set<std::string>{""}) {
    const std::filesystem::path name = with_token(file_, set_token, material);
    std::error_code unreadable;
    if (has_sets && !has_tiles && !exists(name, unreadable)) continue;
    for (const auto& [udim, file] : has_tiles ? udim_files(name) : std::map<int, std::filesystem::path>{{0, name}}) {
      inputs.note("mask", file);
      sheets_.push_back(
          {file, has_tiles ? std::optional(udim) : std::nullopt, has_sets ? std::optional(material) : std::nullopt});
    }
  }
  if (sheets_.empty() && has_sets) {
    fail("{}: there is no such file for any of the materials {}", file_.string(),
         join({materials.begin(), materials.end()}, ", "));
  }
  if (sheets_.empty()) fail("{}: there is no such file for any tile from 1001 on", file_.string());
}

std::vector<float> Mask::sample_images(const SurfaceMap& surface) const {
  if (!surface.channels.contains("uv.U")) {
    fail("{}: the mesh came with no UVs to lay this image on; use vertex colours or a .vdb volume", file_.string());
  }
  const std::vector<float>& u = surface.channel("uv.U");
  const std::vector<float>& v = surface.channel("uv.V");
  std::vector<float> values(u.size(), unpainted_);
  for (const Sheet& sheet : sheets_) {
    Image image = read_image(sheet.file, journal_);
    if (id_colour_) image = where_coloured(image, *id_colour_);
    const std::string channel = id_colour_ ? "" : selector_;
    const int tile = sheet.udim.value_or(1001) - 1001;
    parallel_for(u.size(), [&](std::size_t site) {
      const V2f uv = V2f(u[site], v[site]) - V2f(Imath::V2i(tile % 10, tile / 10));
      const bool is_inside = uv.x == saturate(uv.x) && uv.y == saturate(uv.y);
      if (sheet.udim && !is_inside) return;
      if (sheet.material && surface.header.parts[surface.parts[site]].material != sheet.material) return;
      // Repeating within the first tile would bleed one edge of the image into the other.
      values[site] = mask_value(sample_bilinear(image, uv, is_inside ? TextureWrap::clamp : TextureWrap::repeat),
                                channel, unpainted_);
    });
  }
  if (id_colour_ && std::ranges::none_of(values, [](float value) { return value > 0; })) {
    fail("{}: no point of the model has the colour {} in this ID map", file_.string(), selector_);
  }
  return values;
}

std::vector<float> Mask::sample_vertices(const SurfaceMap& surface) const {
  if (!surface.channels.contains("colour.R")) fail("the mesh came with no vertex colours to take a mask from");
  const auto channel = [&](const char* name) { return std::span(surface.channel(name)); };
  const std::array rgba{channel("colour.R"), channel("colour.G"), channel("colour.B"), channel("colour.A")};
  std::vector<float> values(surface.site_count());
  parallel_for(values.size(), [&](std::size_t site) {
    V4f colour(0, 0, 0, rgba[3][site]);
    for (int c = 0; c < 3; ++c) colour[c] = srgb_from_linear(rgba[c][site]);
    values[site] = id_colour_ ? likeness_of_ids(colour, false, *id_colour_) : mask_value(colour, selector_, unpainted_);
  });
  return values;
}

std::vector<float> Mask::sample_layer(const SurfaceMap& surface) const {
  const ThicknessMap map = read_thickness_map(file_, journal_);
  const Layer* layer = map.find_layer(selector_);
  if (layer == nullptr) {
    std::vector<std::string> names(map.layers.size());
    std::ranges::transform(map.layers, names.begin(), &Layer::name);
    fail("{}: {}", file_.string(), unknown_name("layer", selector_, names));
  }
  const auto fine_sites = surface.channels.find(fine_site_channel);
  const bool is_coarse = fine_sites != surface.channels.end();
  if (is_coarse ? std::ranges::max(fine_sites->second) > static_cast<float>(map.layout->site_count() - 1)
                : *map.layout != *surface.layout) {
    fail("{}: a map that is a mask must have been grown on the same surface map", file_.string());
  }
  if (!is_coarse) return layer->thickness_um;
  std::vector<float> values;
  values.reserve(surface.site_count());
  for (const float site : fine_sites->second)
    values.push_back(layer->thickness_um[std::min(static_cast<std::size_t>(site), map.layout->site_count() - 1)]);
  return values;
}

std::set<std::string, std::less<>> Mask::channels() const {
  if (is_volume_) return {"position.X", "position.Y", "position.Z"};
  if (is_vertex_mask(file_)) return {"colour.R", "colour.G", "colour.B", "colour.A"};
  return {"uv.U", "uv.V"};
}

std::span<const float> Mask::values(const SurfaceMap& surface) {
  if (!values_.empty()) return values_;
  if (is_volume_)
    values_ = sample_volume(file_, selector_, surface.vectors("position"), surface.header.source_to_model, journal_);
  else
    values_ = is_layer_               ? sample_layer(surface)
              : is_vertex_mask(file_) ? sample_vertices(surface)
                                      : sample_images(surface);
  return values_;
}

NodeId Mask::add_to(ExpressionGraph& graph, const std::string& name) {
  graph.channels.merge(channels());
  return add_surface_field(graph, name, [this](const SurfaceMap& surface) { return values(surface); });
}

}  // namespace patina
