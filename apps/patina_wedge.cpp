#include <fmt/format.h>

#include "operator_steps.h"
#include "patina/studio/wedge.h"

int main(int argc, char** argv) {
  using namespace patina;
  WedgeJob job;
  Program program{
      "patina-wedge", "Renders a labelled sheet of variations, and prints its name.",
      "patina-wedge statue.exr --recipe bronze --vary years=10,40,100 --vary seed=1,2,3 -o sheet.png\n"
      "patina-wedge crate.exr --recipe painted-steel --vary wear=0:4:5 --vary enamel=#b01818,#1838b0 -o sheet.png\n"
      "patina-wedge statue.exr --recipe mine.toml --vary climate=rural,marine --watch -o sheet.png"};
  program.parameters.add("input", job.input, "a surface map, or a mesh to bake").positional().required();
  program.parameters.add("output", job.output, "the sheet, a .png file").short_flag('o').required();
  program.offer_watch();
  job.declare(program.parameters);
  program.steps = operator_steps();

  std::optional<Wedge> wedge;
  return run_program(program, argc, argv, [&](Journal& journal) {
    job.growth.steps = program.typed_steps;
    if (!wedge) wedge.emplace(job);
    wedge->run(journal);
    fmt::print("{}\n", job.output.string());
  });
}
