#include "patina/cli/program.h"
#include "patina/pipeline/render.h"
#include "patina/studio/swatch.h"

int main(int argc, char** argv) {
  using namespace patina;
  Program program{"patina-render", "Path-traces a thickness map to a PNG or a linear EXR.",
                  "patina-render aged.exr -o aged.png\n"
                  "patina-render aged.exr -o shot.exr --size 1280x720 --samples 64 --env sky.hdr --transparent\n"
                  "patina-render 'f/aged.%04d.exr' -o 'f/aged.%04d.png' --frames 1-60\n"
                  "patina-render aged.exr -o 'turn/aged.%04d.png' --turntable 48\n"
                  "patina-render --swatch copper --climate marine --years 0:30 -o swatch.png"};
  RenderJob job;
  SwatchOptions swatch;
  program.parameters.add("input", job.input, "a thickness map, or a frame pattern").positional();
  program.parameters.add("output", job.output, "a .png or .exr file, or a frame pattern").short_flag('o').required();
  job.declare(program.parameters);
  const std::size_t first_swatch_flag = program.parameters.list().size();
  swatch.declare(program.parameters);
  const std::size_t swatch_flags_end = program.parameters.list().size();

  return run_program(program, argc, argv, [&](Journal& journal) {
    if (swatch.subject) {
      if (!job.input.empty() || job.frames || job.surface) fail_usage("--swatch takes no map and no --frames");
      render_swatch(swatch, job.options, job.output, journal);
      return;
    }
    if (job.input.empty()) fail_usage("give a thickness map to render, or --swatch; see patina-render --help");
    for (std::size_t i = first_swatch_flag; i < swatch_flags_end; ++i) {
      const Parameter& flag = program.parameters.list()[i];
      if (flag.was_set) fail_usage("--{} is only for --swatch; a map is aged by patina-grow", flag.name);
    }
    render(job, journal);
  });
}
