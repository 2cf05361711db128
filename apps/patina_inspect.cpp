#include <fmt/format.h>

#include "patina/cli/program.h"
#include "patina/core/files.h"
#include "patina/core/frames.h"
#include "patina/picture/image_files.h"
#include "patina/pipeline/whole_run.h"
#include "patina/report/contact_sheet.h"
#include "patina/report/mark_table.h"
#include "patina/report/pages.h"
#include "patina/report/summary.h"

namespace {

using namespace patina;

struct InspectFlags {
  enum class By { none, part, orientation };

  std::filesystem::path input;
  std::optional<std::filesystem::path> other;
  std::vector<std::filesystem::path> outputs;
  By by = By::none;
  bool json = false;
  bool csv = false;
  bool marks = false;
  std::optional<FrameList> frames;
  std::optional<std::filesystem::path> surface;
  int panel_size = 320;
  std::vector<std::string> channels;
  RenderOptions view;

  bool asks_for_survey() const {
    const auto is_table = [](const std::filesystem::path& file) { return extension_of(file) != ".png"; };
    return by != By::none || csv || other || is_directory(input) || is_frame_pattern(input) ||
           std::ranges::any_of(outputs, is_table);
  }
};

const std::map<std::string, std::string (*)(const Survey&)> survey_formats{{".csv", survey_csv},
                                                                           {".json", survey_json},
                                                                           {".txt", survey_text},
                                                                           {".svg", survey_chart_svg},
                                                                           {".png", survey_chart_png}};

bool is_page(const std::filesystem::path& file) {
  return extension_of(file) == ".html";
}

std::vector<std::filesystem::path> maps_of(const std::filesystem::path& input, const InspectFlags& flags) {
  if (!is_frame_pattern(input)) return {input};
  std::vector<std::filesystem::path> maps;
  for (const int frame : (flags.frames ? *flags.frames : frames_on_disk(input)).numbers)
    maps.push_back(frame_path(input, frame));
  if (maps.empty()) fail("{}: no file matches this pattern", input.string());
  return maps;
}

/// Each is called by its file's name, or else by its folder's if that alone tells them apart.
std::vector<DesignMaps> designs_of(const InspectFlags& flags) {
  const auto name_of = [](const std::filesystem::path& input) {
    std::filesystem::path name = input.stem();
    while (name.extension() == ".aged" || is_frame_pattern(name.extension())) name = name.stem();
    return name.string();
  };
  std::vector<DesignMaps> designs{{name_of(flags.input), maps_of(flags.input, flags), flags.surface.value_or("")}};
  if (!flags.other) return designs;
  designs.push_back({name_of(*flags.other), maps_of(*flags.other, flags), flags.surface.value_or("")});
  if (designs[0].name != designs[1].name) return designs;
  for (DesignMaps& design : designs) {
    const std::filesystem::path folder = design.maps[0].parent_path().filename();
    if (!folder.empty() && folder != "." && folder != "..") design.name = folder;
  }
  return designs;
}

void survey(const InspectFlags& flags, Journal& journal) {
  const SurveyBy by = flags.by == InspectFlags::By::orientation ? SurveyBy::orientation : SurveyBy::part;
  const auto is_chart = [](const auto& file) { return extension_of(file) == ".svg" || extension_of(file) == ".png"; };
  const bool prints = flags.json || flags.csv || flags.outputs.empty();
  std::optional<Survey> figures;
  if (prints || !std::ranges::all_of(flags.outputs, is_page)) {
    if (flags.other || is_directory(flags.input))
      fail_usage("two maps, or a batch's folder, make only a page; give -o NAME.html alone");
    figures =
        survey_maps(maps_of(flags.input, flags), flags.surface.value_or(""), by,
                    std::ranges::any_of(flags.outputs, is_chart) ? WithCourse::yes : WithCourse::if_it_rusts, journal);
  }
  std::string page;
  if (std::ranges::any_of(flags.outputs, is_page)) {
    page = is_directory(flags.input) && !flags.other ? review_page(flags.input, flags.view, journal)
                                                     : report_page(designs_of(flags), by, flags.view, journal);
  }
  Transaction together(journal);
  for (const std::filesystem::path& file : flags.outputs)
    write_file(file, is_page(file) ? page : survey_formats.at(extension_of(file))(figures.value()), journal);
  together.commit();
  if (prints) fmt::print("{}", (flags.json ? survey_json : flags.csv ? survey_csv : survey_text)(figures.value()));
}

void list(const InspectFlags& flags, Journal& journal) {
  const auto is_csv = [](const std::filesystem::path& file) { return extension_of(file) == ".csv"; };
  if (flags.by != InspectFlags::By::none || flags.json || flags.other || !std::ranges::all_of(flags.outputs, is_csv))
    fail_usage("--marks lists one map's marks as CSV; give it alone, or with -o NAME.csv");
  const Inspection map = inspect_map(flags.input, flags.surface.value_or(""), journal);
  if (!map.thickness) fail("{}: a surface map has no marks; give a thickness map", flags.input.string());
  const std::string table = marks_csv(map.surface, *map.thickness);
  for (const std::filesystem::path& file : flags.outputs) write_file(file, table, journal);
  if (flags.outputs.empty()) fmt::print("{}", table);
}

void describe(const InspectFlags& flags, Journal& journal) {
  const Inspection map = inspect_map(flags.input, flags.surface.value_or(""), journal);
  for (const std::filesystem::path& file : flags.outputs)
    write_png(file, contact_sheet(map, flags.panel_size, flags.channels), BitDepth::eight, journal);
  if (flags.json || flags.outputs.empty()) fmt::print("{}", flags.json ? summary_json(map) : summary_text(map));
}

}  // namespace

int main(int argc, char** argv) {
  Program program{"patina-inspect",
                  "Says what a map holds and how it was made, or draws it. With --by, it gives a table of what each "
                  "part or side has lost and become.",
                  "patina-inspect aged.exr\n"
                  "patina-inspect aged.exr --json\n"
                  "patina-inspect statue.exr -o sheet.png --channels exposure,incline\n"
                  "patina-inspect aged.exr --by orientation -o table.csv\n"
                  "patina-inspect 'f/aged.%04d.exr' --by part -o table.csv -o chart.svg\n"
                  "patina-inspect flush.exr drip.exr --by orientation -o report.html\n"
                  "patina-inspect aged/ -o review.html"};
  InspectFlags flags;
  Parameters& p = program.parameters;
  p.add("map", flags.input, "a surface map, a thickness map, a frame pattern of those, or a batch's folder")
      .positional()
      .required();
  p.add("other", flags.other, "a second design, for a page that sets the two side by side").positional();
  p.add_each("output", flags.outputs,
             "write a file in place of the text: a contact sheet as .png; with --by, the table as .csv, .json or .txt, "
             "a chart as .svg or .png, or a report as .html")
      .short_flag('o');
  p.add_choice("by", flags.by, {"none", "part", "orientation"},
               "a table with a row for each part, or for the roofs and each bearing of the walls");
  p.add("json", flags.json, "print JSON in place of the text");
  p.add("csv", flags.csv, "print the table as CSV");
  p.add("marks", flags.marks, "list each chip, pit and scratch as CSV, with its place, shape and birth");
  p.add("frames", flags.frames, "the frames of a sequence to measure, such as 1-100x10").incidental();
  declare_surface(p, flags.surface);
  p.add("channels", flags.channels, "the channels to draw, if not all; * stands for any letters");
  p.add("panel-size", flags.panel_size, "the width of each channel's picture, in pixels").range(200, 2048);
  flags.view.declare(p);
  drop_sequence_flags(p);
  p.find("size")->help = "of a page's pictures, in pixels";
  p.find("samples")->help = "paths a pixel in them";

  return run_program(program, argc, argv, [&](Journal& journal) {
    if (flags.json && flags.csv) fail_usage("--json and --csv both print; give one, and -o for the other");
    if (flags.frames && !is_frame_pattern(flags.input)) fail_usage("--frames needs a pattern such as aged.%04d.exr");
    for (const std::filesystem::path& file : flags.outputs) {
      if (!is_page(file) && !survey_formats.contains(extension_of(file))) {
        fail_usage(
            "-o {}: a contact sheet is a .png file, a table .csv, .json or .txt, a chart .svg or .png, and a page "
            ".html",
            file.string());
      }
      journal.check_output(file);
    }
    (flags.marks ? list : flags.asks_for_survey() ? survey : describe)(flags, journal);
  });
}
