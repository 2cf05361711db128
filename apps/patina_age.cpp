#include <fmt/format.h>

#include "operator_steps.h"
#include "patina/pipeline/age_steps.h"
#include "patina/studio/age_session.h"

int main(int argc, char** argv) {
  using namespace patina;
  AgeJob job;
  Program program{"patina-age",
                  "Ages a mesh: bakes it, grows its layers, exports a GLB and renders a picture. It prints the names "
                  "of those two.\nWith no recipe, the mesh is copper.",
                  "patina age statue.obj --recipe copper --climate marine --years 25 -o out/\n"
                  "patina age house.glb --part 'Roof*=copper' --part 'Wall*=limestone' --years 15 -o house.png\n"
                  "patina age scan.stl --up z --recipe bronze --resolution 512 --size 600 --samples 32 -o preview/\n"
                  "patina age wall_basecolor.jpg --tile 2m --recipe masonry+moss -o out/\n"
                  "patina age statue.obj --recipe mine.toml --watch -o out/"};
  program.parameters
      .add("mesh", job.input,
           "an OBJ, PLY, STL, glTF, GLB, FBX, DAE or USD file; with --tile, an image of a texture set, or none")
      .positional();
  program.parameters.add("output", job.output, "a folder, or a .png or .exr picture; the maps and the GLB go beside it")
      .short_flag('o')
      .required();
  program.offer_watch();
  job.declare(program.parameters);
  program.steps = operator_steps();

  const auto print_at_once = [](const std::filesystem::path& file) {
    fmt::print("{}\n", file.string());
    std::fflush(stdout);
  };
  std::optional<AgeSession> session;
  return run_program(program, argc, argv, [&](Journal& journal) {
    job.grow.growth.steps = program.typed_steps;
    if (program.watches && !session) session.emplace(job);
    const AgedFiles files = session ? session->run(journal, print_at_once) : age(job, journal);
    if (session) export_aged_textures(job, files, journal);
    for (const auto& file : {files.glb, files.picture, files.textures}) {
      if (!file.empty()) print_at_once(file);
    }
  });
}
