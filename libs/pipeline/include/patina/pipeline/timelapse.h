#pragma once

#include "patina/pipeline/grow.h"
#include "patina/pipeline/preprocess.h"
#include "patina/pipeline/render.h"

namespace patina {

/// Every stage in memory, from a mesh to a film of it ageing or an asset that holds every age. The stages' own inputs
/// and outputs are ignored.
struct TimelapseJob {
  std::filesystem::path input;  ///< a mesh
  /// A .mp4, .mov, .mkv, .webm or .gif file, or a pattern of .png or .exr frames. Or else a .glb, .html, .json or
  /// .mtlx file, or a folder.
  std::filesystem::path output;
  PreprocessJob preprocess;
  GrowJob grow;  ///< by default copper, in 120 frames from new to the recipe's own age
  RenderOptions render;
  bool caption = false;
  std::optional<std::filesystem::path> keep_maps;
  bool overwrite = false;  ///< even the kept maps of another mesh
  ExportOptions export_options{};

  /// All flags but the input and -o.
  void declare(Parameters& p);
};

/// A video or a GIF needs ffmpeg on the PATH.
void timelapse(const TimelapseJob& job, Journal& journal);

}  // namespace patina
