#include <fmt/format.h>

#include "patina/cli/program.h"
#include "patina/core/files.h"
#include "patina/picture/image_files.h"
#include "patina/report/contact_sheet.h"
#include "patina/report/summary.h"

int main(int argc, char** argv) {
  using namespace patina;
  std::filesystem::path input;
  std::optional<std::filesystem::path> output;
  std::optional<std::filesystem::path> surface;
  bool json = false;
  int panel_size = 320;
  std::vector<std::string> channels;

  Program program{"patina-inspect",
                  "Says what a surface map or a thickness map holds and how it was made, or draws it.",
                  "patina-inspect aged.exr\n"
                  "patina-inspect aged.exr --json\n"
                  "patina-inspect statue.exr -o sheet.png --channels exposure,incline"};
  Parameters& p = program.parameters;
  p.add("map", input, "a surface map or a thickness map").positional().required();
  p.add("output", output, "draw the channels on a contact sheet, as PNG, in place of the text").short_flag('o');
  p.add("json", json, "print JSON in place of the text");
  declare_surface(p, surface);
  p.add("channels", channels, "the channels to draw, if not all; * stands for any letters");
  p.add("panel-size", panel_size, "the width of each channel's picture, in pixels").range(200, 2048);

  return run_program(program, argc, argv, [&](Journal& journal) {
    if (output && extension_of(*output) != ".png") {
      fail_usage("-o {}: a contact sheet is a .png file; for figures, redirect standard output", output->string());
    }
    const Inspection map = inspect_map(input, surface.value_or(""), journal);
    if (output) write_png(*output, contact_sheet(map, panel_size, channels), BitDepth::eight, journal);
    if (json || !output) fmt::print("{}", json ? summary_json(map) : summary_text(map));
  });
}
