// Ages a mesh through the installed libraries: age_one MESH FOLDER
#include <patina/core/presets.h>
#include <patina/pipeline/age.h>

#include <iostream>

int main(int argc, char** argv) try {
  if (argc != 3) patina::fail("usage: age_one MESH FOLDER");
  patina::add_preset_folder(PATINA_PRESETS);

  patina::AgeJob job;
  job.input = argv[1];
  job.output = argv[2];
  job.grow.growth.recipe = "copper";
  job.grow.growth.climate.name = "marine";
  job.render.options.size = patina::PixelSize{320, 240};
  job.render.options.samples = 8;

  patina::Journal journal;
  std::cout << patina::age(job, journal).picture.string() << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
