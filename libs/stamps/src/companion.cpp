#include "patina/stamps/companion.h"

#include "patina/core/error.h"
#include "patina/core/hash.h"
#include "patina/stamps/stamp.h"

namespace patina {
namespace {

/// Unlike a job's hash, it is the same in every release and for any options.
std::string companion_hash(const std::filesystem::path& output) {
  return hash_bytes("beside " + output.filename().string());
}

}  // namespace

std::map<std::string, std::string> Companion::notes() const {
  return {{"job_hash", companion_hash(output)}};
}

void Companion::check(Journal& journal) const {
  journal.check_output(file);
  if (exists(file) && read_stamp(file).value_or(Stamp{}).hash != companion_hash(output)) {
    fail("{}: this would be replaced, and Patina didn't make it for {}; move it, or give another -o", file.string(),
         output.filename().string());
  }
}

}  // namespace patina
