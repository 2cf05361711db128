#include "patina/studio/wedge.h"

#include <numeric>

#include "patina/core/files.h"
#include "patina/core/memory.h"
#include "patina/core/parallel.h"
#include "patina/growth/timeline.h"
#include "patina/picture/captioned_sheet.h"
#include "patina/pipeline/whole_run.h"
#include "previewer.h"
#include "variations.h"

namespace patina {
namespace {

constexpr PixelSize wedge_cell{384, 384};

/// Each cell's age. It finds every mistake in the recipes, and is quick.
std::vector<double> checked_ages(const std::vector<Variation>& cells, const SurfaceHeader& surface, Journal& journal) {
  std::vector<double> ages;
  for (const Variation& cell : cells) {
    const Growth growth(cell.growth, surface, nullptr, journal);
    growth.header_at(ages.emplace_back(cell.years ? cell.years->years : growth.default_years()));
  }
  return ages;
}

}  // namespace

void WedgeJob::declare(Parameters& p) {
  p.add_each(
       "vary", axes,
       "values for years, seed, climate, recipe, another flag of growth or a recipe's parameter; also FROM:TO:COUNT. "
       "The first runs along the rows")
      .shown_as("NAME=A,B,...");
  p.add("columns", columns, "pictures in a row; by default, the values of the first --vary").range(1, max_variations);
  declare_trial_bake(p, bake);
  p.begin_group("Growth");
  growth.declare(p);
  p.add("years", years, "the age, such as 25 or 6months; by default the recipe's").range(0, max_years);
  render.declare(p);
  drop_sequence_flags(p);
  p.find("size")->help = "of each picture, in pixels; 384 unless given";
  p.find("samples")->help = "paths a pixel; 64 to 112 unless given";
}

struct Wedge::Work {
  WedgeJob job;
  Kept<PreparedSurface> surface{};
  Kept<Previewer> previewer{};
};

Wedge::Wedge(WedgeJob job) : work_(new Work{std::move(job)}) {
  RenderOptions& render = work_->job.render;
  render.size = render.size.value_or(wedge_cell);
}

Wedge::~Wedge() = default;

void Wedge::run(Journal& journal) {
  const CancellationScope scope(&journal);
  const WedgeJob& job = work_->job;
  if (extension_of(job.output) != ".png") fail_usage("{}: a sheet's name must end in .png", job.output.string());
  VariationGrid grid = variations_of(job);
  const std::vector<Variation>& cells = grid.cells;
  job.render.check();
  const PixelSize size = job.render.size.value_or(wedge_cell);
  require_memory(3.0 * sizeof(V3f) * size.width * size.height * static_cast<double>(cells.size()), "the sheet",
                 "lower --size");
  journal.check_output(job.output);
  if (extension_of(job.input) == ".exr") checked_ages(cells, read_surface_header(job.input, journal), journal);

  const PreparedSurface& surface = work_->surface.get(journal, "", [&](Journal& own) {
    return std::make_unique<PreparedSurface>(load_or_bake_surface(job.input, job.bake, job.growth.climate, own));
  });
  const std::vector<double> ages = checked_ages(cells, surface.map.header, journal);
  Previewer& previewer = work_->previewer.get(journal, work_->surface.version(), [&](Journal& /*own*/) {
    return std::make_unique<Previewer>(surface, job.render);
  });
  const Renderer& renderer = previewer.renderer(journal);
  journal.check_output(job.output);  // now against all that was read

  // The ages of one history follow each other, and so share their growth.
  std::vector<int> order(cells.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int cell) { return std::tie(cells[cell].history, ages[cell]); });
  std::optional<Growth> growth;
  std::string history;
  const auto grow_cell = [&](int cell) {
    if (!growth || history != cells[cell].history)
      growth.emplace(cells[cell].growth, surface.map.header, nullptr, journal);
    history = cells[cell].history;
    return previewer.grow(*growth, ages[cell], journal);
  };
  std::vector<Image> pictures(cells.size());
  renderer.sequence(
      order, grow_cell, [&](int cell, const Picture& picture) { pictures[cell] = develop(picture, job.render.film); },
      SequenceKind::variations);

  std::vector<std::vector<std::string>> captions;
  captions.reserve(cells.size());
  for (const Variation& cell : cells) captions.push_back(cell.caption);
  write_png(job.output, captioned_sheet(pictures, captions, grid.columns), BitDepth::eight, journal);
}

}  // namespace patina
