#include "page_pictures.h"

#include <numeric>

#include "panels.h"
#include "patina/picture/lossy_encoders.h"
#include "stains.h"

namespace patina {
namespace {

/// Of the oldest age. Most happens early.
constexpr std::array pictured_shares{0.0, 0.15, 0.5, 1.0};

/// A map with one layer, whose thickness is how strong the stains are.
ThicknessMap stain_gauge(const Design& design, Journal& journal) {
  const ThicknessMap map = read_thickness_map(design.files.rbegin()->second, journal);
  std::vector<std::size_t> layers;
  for (const auto& stain : stain_layers(map)) layers.insert(layers.end(), stain.second.begin(), stain.second.end());
  const SurfaceMap& surface = design.surface.map;
  std::vector<Site> sites(surface.site_count());
  std::iota(sites.begin(), sites.end(), 0);

  ThicknessMap gauge{{}, map.layout, {}, std::vector<float>(sites.size()), std::vector<float>(sites.size())};
  gauge.header.stacks.assign(map.header.stacks.size(), {"", true, {"stain"}});
  gauge.header.materials["stain"] = "colour = '#808080'";
  gauge.layers.push_back(
      {"stain", "stain",
       stain_strengths(Evaluator(surface, design.surface.mesh, journal), surface, map, layers, sites)});
  return gauge;
}

}  // namespace

std::vector<AgePicture> pictures_by_age(const Design& design, const RenderOptions& view, Journal& journal) {
  const double oldest = design.header.years;
  std::vector<double> ages;
  for (const double share : pictured_shares) {
    const double wanted = share < 1 ? parse<double>(fmt::format("{:.2g}", share * oldest)) : oldest;
    const auto distance = [&](const auto& file) { return std::abs(file.first - wanted); };
    const double age = design.regrowth ? wanted : std::ranges::min_element(design.files, {}, distance)->first;
    if (ages.empty() || age > ages.back()) ages.push_back(age);
  }
  Journal unheard;
  std::optional<Growth> growth;
  if (design.regrowth) growth.emplace(*design.regrowth, design.surface.map.header, nullptr, unheard);
  std::vector<int> frames(ages.size());
  std::iota(frames.begin(), frames.end(), 0);
  std::vector<AgePicture> pictures;
  Renderer(design.surface.mesh, design.surface.map, view, WithPasses::no, journal)
      .sequence(
          frames,
          [&](int frame) {
            const auto file = design.files.find(ages[frame]);
            return file != design.files.end() ? read_thickness_map(file->second, journal)
                                              : growth.value().at(design.surface.map, ages[frame]);
          },
          [&](int frame, const Picture& picture) {
            pictures.push_back({ages[frame], develop(picture, view.film)});
          },
          SequenceKind::variations);
  return pictures;
}

V3f stain_colour(float delta_e) {
  // Each is darker than the last, so they keep their order in grey print.
  static const std::array<V3f, 5> stops{
      {{1, 0.95F, 0.6F}, {1, 0.75F, 0.2F}, {0.92F, 0.35F, 0.12F}, {0.65F, 0.08F, 0.3F}, {0.25F, 0.03F, 0.4F}}};
  return mix(V3f(0.88F), colour_ramp(stops, delta_e / strongest_stain),
             smoothstep(0.7F * least_stain, least_stain, delta_e));
}

Image stain_picture(const Design& design, RenderOptions view, Journal& journal) {
  view.samples = 8;
  view.bounces = 0;
  view.light.transparent = true;
  view.light.no_ground = true;
  view.light.ground.reset();
  const Picture picture = Renderer(design.surface.mesh, design.surface.map, view, WithPasses::yes, journal)
                              .still(stain_gauge(design, journal));
  const Passes& passes = picture.passes.value();
  const V3f light = V3f(-0.3F, 0.8F, 0.52F).normalized();
  Image shown(picture.colour.width, picture.colour.height, 4);
  for (int y = 0; y < shown.height; ++y) {
    for (int x = 0; x < shown.width; ++x) {
      const float cover = picture.colour.rgba(x, y).w;
      if (cover == 0) continue;
      const float* normal = passes.normal.at(x, y);
      const float lit = 0.86F + 0.14F * V3f(normal[0], normal[1], normal[2]).dot(light) / cover;
      const V3f colour = stain_colour(*passes.thickness.at("stain").at(x, y) / cover) * lit;
      std::ranges::copy(std::array{colour.x, colour.y, colour.z, cover}, shown.at(x, y));
    }
  }
  return shown;
}

std::string page_jpeg(const Image& picture, const std::map<std::string, std::string>& notes) {
  constexpr int quality = 88;
  std::vector<float> values;
  for (int y = 0; y < picture.height; ++y) {
    for (int x = 0; x < picture.width; ++x) {
      const V4f pixel = picture.rgba(x, y);
      for (int c = 0; c < 3; ++c) values.push_back(mix(1.0F, pixel[c], pixel.w));
    }
  }
  const std::unique_ptr<RowEncoder> encoder = jpeg_encoder({picture.width, picture.height, 3}, quality, notes);
  encoder->add_rows(values);
  return encoder->finish();
}

}  // namespace patina
