#include "operator_steps.h"
#include "patina/pipeline/grow.h"

int main(int argc, char** argv) {
  using namespace patina;
  Program program{
      "patina-grow", "Grows layers on a surface map, by a recipe or by steps, and writes a thickness map.",
      "patina-grow statue.exr -o aged.exr --recipe copper --climate marine --years 25\n"
      "patina-grow house.exr -o aged.exr --part 'Roof*=copper' --part 'Wall*=limestone' --years 15\n"
      "patina-grow statue.exr -o 'f/aged.%04d.exr' --recipe copper --years 0:40 --frame-count 240 --frames 1-60\n"
      "patina-grow statue.exr -o hand.exr --base copper coat --layer cuprite --thickness 1um \\\n"
      "    deposit --layer brochantite --thickness 12um --model relaxed erode --thickness 4um --where 'exposure^2'\n"
      "patina-grow hand.exr -o rubbed.exr polish --level 0.2um --where 'accessibility * (fractal(5%) > 0.5)'"};

  GrowJob job;
  Parameters& p = program.parameters;
  p.add("input", job.input, "a surface map, or a thickness map to grow further").positional().required();
  p.add("output", job.output, "the thickness map; for frames, a pattern such as aged.%04d.exr")
      .short_flag('o')
      .required();
  job.declare(p);
  program.steps = operator_steps();

  return run_program(program, argc, argv, [&](Journal& journal) {
    job.growth.steps = program.typed_steps;
    grow(job, journal);
  });
}
