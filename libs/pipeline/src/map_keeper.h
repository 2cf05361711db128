#pragma once

#include "patina/pipeline/map_saver.h"
#include "patina/pipeline/timelapse.h"
#include "patina/pipeline/whole_run.h"
#include "patina/stamps/leftovers.h"

namespace patina {

/// Writes the maps that --keep-maps asks for, as the stages would take them.
class MapKeeper {
 public:
  /// Throws if the maps may not be written.
  MapKeeper(const TimelapseJob& job, const std::filesystem::path& folder, Journal& journal)
      : job_(job), stem_(folder / job.input.stem()), journal_(journal) {
    check_surface_output(surface_file(), journal_);
    if (!job_.overwrite) check_same_mesh(surface_file(), job_.input);
  }

  void begin(const PreparedSurface& surface, const std::vector<FrameAge>& timeline, const Growth& growth) {
    const NumberedFiles earlier = files_numbered_like(stem_ + ".aged.<FRAME>.exr", "<FRAME>");
    set_aside(leftover_frames(earlier, {timeline.front().frame, timeline.back().frame}, journal_), journal_);
    saver_ = {save_surface(surface_file(), surface, journal_), precision_of(job_.grow.half)};
    saver_.begin_sequence(timeline, growth);
  }

  void keep(int frame, ThicknessMap& layers) const {
    saver_.save(fmt::format("{}.aged.{:04}.exr", stem_, frame), layers, journal_);
  }

 private:
  std::filesystem::path surface_file() const { return stem_ + ".surface.exr"; }

  const TimelapseJob& job_;
  std::string stem_;
  Journal& journal_;
  MapSaver saver_;
};

}  // namespace patina
