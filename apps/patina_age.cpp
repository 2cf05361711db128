#include <fmt/format.h>

#include "operator_steps.h"
#include "patina/pipeline/age.h"

int main(int argc, char** argv) {
  using namespace patina;
  AgeJob job;
  Program program{"patina-age",
                  "Ages a mesh: bakes it, grows its layers, exports a GLB and renders a picture. It prints the names "
                  "of those two.\nWith no recipe, the mesh is copper.",
                  "patina age statue.obj --recipe copper --climate marine --years 25 -o out/\n"
                  "patina age house.glb --part 'Roof*=copper' --part 'Wall*=limestone' --years 15 -o house.png\n"
                  "patina age scan.stl --up z --recipe bronze --resolution 512 --size 600 --samples 32 -o preview/"};
  program.parameters.add("mesh", job.input, "an OBJ, PLY, STL, glTF, GLB, FBX or DAE file").positional().required();
  program.parameters.add("output", job.output, "a folder, or a .png or .exr picture; the maps and the GLB go beside it")
      .short_flag('o')
      .required();
  job.declare(program.parameters);
  program.steps = operator_steps();

  return run_program(program, argc, argv, [&](Journal& journal) {
    job.grow.growth.steps = program.typed_steps;
    const AgedFiles files = age(job, journal);
    for (const auto& file : {files.glb, files.picture}) {
      if (!file.empty()) fmt::print("{}\n", file.string());
    }
  });
}
