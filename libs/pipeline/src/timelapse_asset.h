#pragma once

#include "patina/pipeline/timelapse.h"

namespace patina {

/// Whether a time-lapse's output is an asset that holds every age, and not a film.
bool is_asset_output(const std::filesystem::path& output);

/// `timeline` is the job's, with a count of frames.
void timelapse_asset(const TimelapseJob& job, const Timeline& timeline, Journal& journal);

}  // namespace patina
