#pragma once

#include "patina/pipeline/preprocess.h"

namespace patina {

inline constexpr std::size_t max_variations = 144;

/// A sheet of pictures of one surface, for every combination of some values.
struct WedgeJob {
  std::filesystem::path input;    ///< a surface map, or a mesh
  std::filesystem::path output;   ///< a PNG
  std::vector<std::string> axes;  ///< "NAME=A,B,C" or "NAME=FROM:TO:COUNT"; the first runs along the rows
  std::optional<Age> years;
  std::optional<int> columns;
  PreprocessJob bake;  ///< for a mesh; its input, output and climate are ignored
  GrowthOptions growth;
  RenderOptions render;  ///< its size is that of one picture

  /// All flags but the input and -o.
  void declare(Parameters& p);
};

/// Makes a job's sheet any number of times, and redoes only what the files that have changed in between decide.
class Wedge {
 public:
  explicit Wedge(WedgeJob job);
  ~Wedge();
  Wedge(const Wedge&) = delete;
  Wedge& operator=(const Wedge&) = delete;

  void run(Journal& journal);

 private:
  struct Work;
  std::unique_ptr<Work> work_;
};

}  // namespace patina
