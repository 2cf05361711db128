#include "patina/cli/program.h"
#include "patina/pipeline/render.h"

int main(int argc, char** argv) {
  using namespace patina;
  Program program{"patina-render", "Path-traces a thickness map to a PNG or a linear EXR.",
                  "patina-render aged.exr -o aged.png\n"
                  "patina-render aged.exr -o shot.exr --size 1280x720 --samples 64 --env sky.hdr --transparent\n"
                  "patina-render 'f/aged.%04d.exr' -o 'f/aged.%04d.png' --frames 1-60\n"
                  "patina-render aged.exr -o 'turn/aged.%04d.png' --turntable 48"};
  RenderJob job;
  program.parameters.add("input", job.input, "a thickness map, or a frame pattern").positional().required();
  program.parameters.add("output", job.output, "a .png or .exr file, or a frame pattern").short_flag('o').required();
  job.declare(program.parameters);
  return run_program(program, argc, argv, [&](Journal& journal) { render(job, journal); });
}
