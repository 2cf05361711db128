#pragma once

#include <span>

#include "patina/core/journal.h"

namespace patina {

/// A Make rule by which `targets` depend on all that the job read. Each input also gets an empty rule, so that a
/// deleted one makes Make run the job again and not stop. So does a file that was named and missing, once it appears,
/// and any output that is gone. `arguments` are the command line's.
std::string depfile_text(const std::vector<std::filesystem::path>& targets, const Journal& journal,
                         std::span<const char* const> arguments = {});

/// JSON with the job's outputs, their hashes and its warnings. Paths lead from the folder of `manifest`.
std::string manifest_text(const std::filesystem::path& manifest, const Journal& journal);

}  // namespace patina
