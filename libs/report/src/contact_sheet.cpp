#include "patina/report/contact_sheet.h"

#include <fmt/format.h>

#include "panels.h"
#include "patina/core/memory.h"
#include "patina/core/parallel.h"
#include "patina/core/text.h"
#include "patina/picture/lettering.h"

namespace patina {
namespace {

constexpr int sheet_margin = 16;
constexpr int title_height = 26;
constexpr int legend_height = 34;
constexpr float paper = 0.13F;
const V3f ink(0.92F);
const V3f faint_ink(0.68F);

int columns_for(std::size_t count) {
  return static_cast<int>(std::ceil(std::sqrt(static_cast<double>(count))));
}

void paint(Image& image, int x, int y, const V3f& colour) {
  std::copy_n(colour.getValue(), 3, image.at(x, y));
}

/// The site under each of `size` x `size` points, with the tiles laid out in a square.
std::vector<Site> mosaic_sites(const Layout& layout, int size) {
  std::vector<Site> mosaic(static_cast<std::size_t>(size) * size, no_site);
  const int columns = columns_for(layout.tiles.size());
  const int cell = size / columns;
  for (int index = 0; index < static_cast<int>(layout.tiles.size()); ++index) {
    const Tile& tile = layout.tiles[index];
    const std::vector<Site> sites = covered_sites(layout, index);
    for (int y = 0; y < cell; ++y) {
      const std::size_t row = (2 * y + 1) * tile.height / (2 * cell);
      Site* points = &mosaic[static_cast<std::size_t>(index / columns * cell + y) * size + index % columns * cell];
      for (int x = 0; x < cell; ++x) points[x] = sites[row * tile.width + (2 * x + 1) * tile.width / (2 * cell)];
    }
  }
  return mosaic;
}

/// Each pixel is the mean of 2 x 2 points of the mosaic.
void draw_sites(Image& sheet, const Panel& panel, const std::vector<Site>& mosaic, int left, int top, int size) {
  const auto draw_row = [&](std::size_t y) {
    for (int x = 0; x < size; ++x) {
      V3f sum(0);
      for (int point = 0; point < 4; ++point) {
        const Site site = mosaic[(2 * y + point / 2) * 2 * size + 2 * x + point % 2];
        if (site != no_site) sum += panel.colour(site);
      }
      paint(sheet, left + x, top + static_cast<int>(y), sum / 4);
    }
  };
  parallel_for(size, draw_row, 16);
}

void draw_legend(Image& sheet, const Panel& panel, int left, int top, int size) {
  constexpr int text_size = 13;
  const int baseline = top + legend_height - 3;
  draw_text(sheet, panel.note, left + (size - text_width(panel.note, text_size)) / 2, baseline, text_size, faint_ink);
  if (!panel.scale) return;
  const ColourScale& scale = *panel.scale;
  for (int x = 0; x < size; ++x) {
    const V3f colour = scale.colour(static_cast<float>(x) / static_cast<float>(size - 1));
    for (int y = 5; y < 15; ++y) paint(sheet, left + x, top + y, colour);
  }
  const std::string low = fmt::format("{}{:.3g}", scale.is_clipped && scale.low < 0 ? "≤ " : "", scale.low);
  const std::string high = fmt::format("{}{:.3g}", scale.is_clipped ? "≥ " : "", scale.high);
  draw_text(sheet, low, left, baseline, text_size, faint_ink);
  draw_text(sheet, high, left + size - text_width(high, text_size), baseline, text_size, faint_ink);
}

std::vector<Panel> chosen_panels(const Inspection& map, const std::vector<std::string>& channels) {
  std::vector<Panel> all = panels_of(map);
  if (channels.empty()) return all;
  std::vector<Panel> chosen;
  for (const std::string& pattern : channels) {
    std::vector<std::string> unmatched;
    for (const Panel& panel : all) {
      if (matches_glob(pattern, panel.name) || matches_glob(pattern, panel.name + ".Y")) {
        chosen.push_back(panel);
      } else {
        unmatched.push_back(panel.name);
      }
    }
    if (unmatched.size() == all.size()) throw Error(unknown_name("channel", pattern, unmatched));
  }
  return chosen;
}

}  // namespace

Image contact_sheet(const Inspection& map, int panel_size, const std::vector<std::string>& channels) {
  const std::vector<Panel> panels = chosen_panels(map, channels);
  const int count = static_cast<int>(panels.size());
  const int columns = count <= 4 ? count : columns_for(count);
  const int pitch_x = panel_size + sheet_margin;
  const int pitch_y = title_height + panel_size + legend_height + sheet_margin;
  require_memory(20.0 * count * pitch_x * pitch_y, "the contact sheet", "lower --panel-size, or choose --channels");
  Image sheet(columns * pitch_x + sheet_margin, (count + columns - 1) / columns * pitch_y + sheet_margin, 3, paper);

  const std::vector<Site> mosaic = mosaic_sites(*map.surface.layout, 2 * panel_size);
  for (int index = 0; index < count; ++index) {
    const int left = sheet_margin + index % columns * pitch_x;
    const int top = sheet_margin + index / columns * pitch_y + title_height;
    draw_text(sheet, panels[index].name, left, top - 8, 16, ink);
    draw_sites(sheet, panels[index], mosaic, left, top, panel_size);
    draw_legend(sheet, panels[index], left, top + panel_size, panel_size);
  }
  return sheet;
}

}  // namespace patina
