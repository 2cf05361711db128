#include "patina/cli/program.h"
#include "patina/pipeline/export.h"

int main(int argc, char** argv) {
  using namespace patina;

  ExportJob job;
  Program program{
      "patina-export",
      "Hands an aged model to other renderers: as a GLB, textures, USD, MaterialX, an OpenVDB volume\n"
      "or a web page. A sequence goes into one asset that holds every age, unless -o is a pattern or a folder.",
      "patina-export aged.exr -o aged.glb\n"
      "patina-export aged.exr -o textures/ --packing unreal --texture-name 'T_{name}_{map}'\n"
      "patina-export aged.exr -o masks/ --masks-only\n"
      "patina-export aged.exr -o look/aged.mtlx --texture-format exr\n"
      "patina-export aged.exr -o look/aged.usda\n"
      "patina-export aged.exr -o aged.vdb --voxel-size 5mm\n"
      "patina-export 'f/aged.%04d.exr' -o 'f/aged.%04d.glb' --frames 1-60\n"
      "patina-export 'f/aged.%04d.exr' -o ages.glb"};
  Parameters& p = program.parameters;
  p.add("input", job.input, "a thickness map, or a frame pattern such as aged.%04d.exr").positional().required();
  p.add(
       "output", job.output,
       "a .glb, .html, .json, .usd, .usda, .usdc, .usdz, .mtlx or .vdb file or frame pattern, or a folder for textures")
      .short_flag('o')
      .required();
  job.declare(p);
  return run_program(program, argc, argv, [&](Journal& journal) { export_asset(job, journal); });
}
