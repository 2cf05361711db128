#pragma once

#include "patina/pipeline/age.h"

namespace patina {

/// Runs an `AgeJob` any number of times. It bakes again only when the asset or its aged parts have changed, and grows
/// again only when more than a colour or a finish has.
class AgeSession {
 public:
  explicit AgeSession(AgeJob job);
  ~AgeSession();
  AgeSession(const AgeSession&) = delete;
  AgeSession& operator=(const AgeSession&) = delete;

  /// Writes a quick picture first, statue.preview.png, unless the job has `no_picture`, and tells `previewed`. Then it
  /// writes what `age` would.
  AgedFiles run(Journal& journal, const std::function<void(const std::filesystem::path&)>& previewed);

 private:
  struct Work;
  std::unique_ptr<Work> work_;
};

}  // namespace patina
