#include <fmt/format.h>

#include "patina/cli/program.h"
#include "patina/fit/fit.h"

int main(int argc, char** argv) {
  using namespace patina;
  FitJob job;
  Program program{"patina-fit",
                  "Searches a recipe's years and parameters to match a scan or a photograph. It writes a recipe, or a "
                  "scan's colours as layers\nin their places, with a picture of both beside it. It prints the values "
                  "and how close they come.",
                  "patina-fit scan.exr --recipe bronze -o fitted.toml\n"
                  "patina-fit scan.exr --recipe bronze -o today.exr\n"
                  "patina-fit statue.exr --recipe copper --reference photo.jpg --reference-mask outline.png --env sky "
                  "-o roof.toml\n"
                  "patina-fit scan.exr --recipe bronze --years 80 --set soiling=1 -o colours.toml"};
  program.parameters.add("input", job.input, "a surface map, a mesh to bake, or a thickness map to match")
      .positional()
      .required();
  program.parameters.add("output", job.output, "a .toml recipe, or an .exr thickness map to grow on from")
      .short_flag('o')
      .required();
  job.declare(program.parameters);
  return run_program(program, argc, argv, [&](Journal& journal) { fmt::print("{}", fit(job, journal).text()); });
}
