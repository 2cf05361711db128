#include <nlohmann/json.hpp>

#include "assumptions.h"
#include "html.h"
#include "page_pictures.h"
#include "patina/core/files.h"
#include "patina/core/hash.h"
#include "patina/core/parallel.h"
#include "patina/pipeline/grow.h"
#include "patina/pipeline/picture_stamps.h"
#include "patina/pipeline/stored_maps.h"
#include "patina/report/pages.h"
#include "patina/scene/prepared.h"
#include "patina/stamps/stamp.h"
#include "without_folders.h"

namespace patina {
namespace {

constexpr PixelSize review_picture_size{256, 256};
constexpr int review_samples = 16;

std::vector<std::filesystem::path> batch_maps(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> maps;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    if (name == "aged.exr" || (name.ends_with(".aged.exr") && !name.starts_with('.'))) maps.push_back(entry.path());
  }
  if (maps.empty()) fail("{}: there is no aged.exr or NAME.aged.exr under it; age some meshes first", folder.string());
  std::ranges::sort(maps);
  return maps;
}

/// Of the stages that the Makefile has run for a map.
std::vector<std::string> stage_warnings(const std::filesystem::path& map, Journal& journal) {
  std::vector<std::string> warnings;
  for (const char* stage : {"preprocess", "grow", "render", "export"}) {
    const std::filesystem::path manifest = map.parent_path() / fmt::format("{}.json", stage);
    if (map.filename() != "aged.exr" || !exists(manifest)) continue;
    const nlohmann::json record = nlohmann::json::parse(read_text(manifest, journal), nullptr, false);
    if (!record.contains("warnings")) fail("{}: it is not a manifest; run its stage again", manifest.string());
    for (const nlohmann::json& warning : record["warnings"]) {
      if (warning.is_string()) warnings.push_back(fmt::format("{}: {}", stage, without_folders(warning)));
    }
  }
  return warnings;
}

/// A JPEG file of the asset as it came, and as it has aged.
std::string before_and_after(const std::filesystem::path& map, const std::filesystem::path& surface_file,
                             const RenderOptions& view, Journal& journal) {
  const std::filesystem::path kept = std::filesystem::path(map).replace_extension(".review.jpg");
  Journal unheard;
  const std::string tiles =
      hash_of_changed_tiles(decode_mesh(read_prepared_mesh(surface_file, unheard), surface_file), journal);
  const std::string stamp = hash_of_shot(view, journal).add(hash_file(map)).add(tiles).text();
  const std::optional<Stamp> found = read_stamp(kept);
  if (found && found->hash == stamp) return read_file(kept, unheard);
  if (!found && exists(kept)) fail("{}: this would be replaced, and Patina didn't make it; move it", kept.string());

  const PreparedSurface surface = load_surface(surface_file, unheard);
  const Renderer renderer(surface.mesh, surface.map, view, WithPasses::no, unheard);
  const std::array halves{develop(renderer.still(unaged(surface.map)), view.film),
                          develop(renderer.still(read_thickness_map(map, journal)), view.film)};
  const int width = halves[0].width;
  Image both(2 * width, halves[0].height, 4);
  for (int y = 0; y < both.height; ++y) {
    for (int x = 0; x < both.width; ++x) {
      const V4f pixel = halves[x / width].rgba(x % width, y);
      std::copy_n(&pixel.x, 4, both.at(x, y));
    }
  }
  std::string jpeg = page_jpeg(both, {{"job_hash", stamp}});
  write_file(kept, jpeg, journal);
  return jpeg;
}

struct ReviewCard {
  std::string markup;
  bool has_guess = false;
  bool has_warning = false;
};

ReviewCard card_of(const std::filesystem::path& map, const std::filesystem::path& folder, const RenderOptions& view,
                   Journal& journal) {
  const ThicknessHeader header = read_thickness_header(map, journal);
  const std::filesystem::path surface_file = locate_surface(map, header, "", journal);
  const ChoiceLines choices = choice_lines(header);
  std::vector<std::string> warnings = stage_warnings(map, journal);
  for (const std::string& fault : unfit_lines(header.parameters)) warnings.push_back(fault);
  const std::filesystem::path place = map.lexically_relative(folder);
  const std::string name = place.filename() == "aged.exr" && place.has_parent_path() ? place.parent_path() : place;
  const bool was_chosen = !choices.reasoned.empty() || !choices.guessed.empty();
  const std::string markup =
      html_text("h3", name) +
      html_figure(before_and_after(map, surface_file, view, journal),
                  fmt::format("As it came, and after {:.4g} years", header.years)) +
      html_list("ul class=warnings", warnings) + html_list("ul class=guesses", choices.guessed) +
      html_list("ul class=note",
                was_chosen ? choices.reasoned : recipe_lines(header, read_surface_header(surface_file, journal)));
  return {html_around("article", markup), !choices.guessed.empty(), !warnings.empty()};
}

}  // namespace

std::string review_page(const std::filesystem::path& folder, const RenderOptions& view, Journal& journal) {
  const CancellationScope scope(&journal);
  RenderOptions options = view;
  options.size = options.size.value_or(review_picture_size);
  options.samples = options.samples.value_or(review_samples);
  options.check();
  const std::vector<std::filesystem::path> maps = batch_maps(folder);
  std::vector<ReviewCard> cards;
  for (const std::filesystem::path& map : maps) {
    journal.progress("reviewing", static_cast<double>(cards.size()) / static_cast<double>(maps.size()));
    cards.push_back(card_of(map, folder, options, journal));
  }
  journal.progress("reviewing", 1);
  std::ranges::stable_sort(cards, std::greater(),
                           [](const ReviewCard& card) { return std::pair(card.has_warning, card.has_guess); });
  std::string markup;
  for (const ReviewCard& card : cards) markup += card.markup;
  const std::string counts = fmt::format(
      "Assets: {}. With a warning: {}. With a guessed material: {}. Those come first.", cards.size(),
      std::ranges::count_if(cards, &ReviewCard::has_warning), std::ranges::count_if(cards, &ReviewCard::has_guess));
  return html_page("Review of a batch", html_text("p", counts) + html_around("div class=cards", markup));
}

}  // namespace patina
