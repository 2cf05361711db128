#pragma once

#include <map>
#include <vector>

#include "patina/core/files.h"
#include "patina/stamps/stamp.h"

namespace patina {

/// Sets aside what is left of the texture sets that new ones replace. A set is the images of one stamp, and it is
/// replaced if any of them is. So other objects' tiles stay, and another recipe's masks don't.
class ReplacedTextures {
 public:
  /// Commits `writing`, which holds `files`, and sets aside what is left of the sets that they
  /// replace. Sets with any of `stamps` are left alone, and so is an image that someone has copied, or renamed so that
  /// it lacks `name`.
  void commit(Transaction& writing, const std::vector<std::filesystem::path>& files, const std::string& name,
              const std::vector<std::string>& stamps, Journal& journal);

 private:
  using ImagesByStamp = std::map<std::string, std::vector<std::filesystem::path>>;
  const ImagesByStamp& images_in(const std::filesystem::path& folder);
  /// With their stamps.
  std::map<std::filesystem::path, std::string> replaced_images(const std::vector<std::filesystem::path>& files,
                                                               const std::string& name,
                                                               const std::vector<std::string>& kept);

  std::map<std::filesystem::path, ImagesByStamp> folders_;  ///< each is read once, however many frames go there
};

}  // namespace patina
