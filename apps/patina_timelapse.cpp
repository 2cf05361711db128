#include "operator_steps.h"
#include "patina/pipeline/timelapse.h"

int main(int argc, char** argv) {
  using namespace patina;
  TimelapseJob job;
  Program program{"patina-timelapse",
                  "Films a mesh as it ages, or makes one asset that holds every age, with no map written to disk.\n"
                  "By default it is copper, in 120 frames from "
                  "new to the recipe's own age.",
                  "patina timelapse statue.obj --years 0:50 -o statue.mp4\n"
                  "patina timelapse statue.obj --easing eased --caption --size 400 --frame-count 48 -o statue.gif\n"
                  "patina timelapse statue.obj --years-at 1001=0,1120=20 --turntable 120 -o 'f/statue.%04d.exr'\n"
                  "patina timelapse prop.glb --recipe auto --years 0:80 --texture-size 1024 -o ages.glb\n"
                  "patina timelapse prop.glb --recipe auto --years 0:80 -o ages.html"};
  program.parameters.add("mesh", job.input, "an OBJ, PLY, STL, glTF, GLB, FBX, DAE or USD file")
      .positional()
      .required();
  program.parameters
      .add("output", job.output,
           "a .mp4, .mov, .mkv, .webm or .gif file, or a pattern of .png or .exr frames; or a .glb, .html, .json or "
           ".mtlx file, or a folder")
      .short_flag('o')
      .required();
  job.declare(program.parameters);
  program.steps = operator_steps();

  return run_program(program, argc, argv, [&](Journal& journal) {
    job.grow.growth.steps = program.typed_steps;
    timelapse(job, journal);
  });
}
