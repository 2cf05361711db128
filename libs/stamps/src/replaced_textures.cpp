#include "patina/stamps/replaced_textures.h"

#include <algorithm>
#include <set>

#include "patina/core/error.h"
#include "patina/core/files.h"
#include "patina/core/hash.h"
#include "patina/stamps/leftovers.h"

namespace patina {
namespace {

/// None unless it is an image of ours.
std::optional<Stamp> texture_stamp(const std::filesystem::path& file) {
  const std::string extension = extension_of(file);
  const bool is_image = extension == ".png" || extension == ".exr" || extension == ".jpg" || extension == ".webp";
  return is_image ? read_stamp(file) : std::nullopt;
}

bool has_word(const std::string& text, const std::string& word) {
  const auto is_break = [&](std::size_t at) {
    return at >= text.size() || std::isalnum(static_cast<unsigned char>(text[at])) == 0;
  };
  for (std::size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) {
    if (is_break(at - 1) && is_break(at + word.size())) return true;
  }
  return false;
}

/// As "a_orm (old).png" is of "a_orm.png".
bool is_copy_of(const std::filesystem::path& file, const std::filesystem::path& original) {
  return file != original && file.stem().string().find(original.stem().string()) != std::string::npos &&
         exists(original) && hash_file(file) == hash_file(original);
}

}  // namespace

const ReplacedTextures::ImagesByStamp& ReplacedTextures::images_in(const std::filesystem::path& folder) {
  const auto [entry, is_new] = folders_.try_emplace(folder);
  if (!is_new) return entry->second;
  std::error_code absent;
  for (const auto& listed : std::filesystem::directory_iterator(folder.empty() ? "." : folder, absent)) {
    const std::filesystem::path file = folder / listed.path().filename();
    if (const std::optional<Stamp> stamp = texture_stamp(file)) entry->second[stamp->hash].push_back(file);
  }
  return entry->second;
}

std::map<std::filesystem::path, std::string> ReplacedTextures::replaced_images(
    const std::vector<std::filesystem::path>& files, const std::string& name, const std::vector<std::string>& kept) {
  std::set<std::string> replaced;
  std::set<std::filesystem::path> folders;
  bool are_named = false;
  for (const std::filesystem::path& file : files) {
    folders.insert(file.parent_path());
    const std::optional<Stamp> stamp = texture_stamp(file);
    if (!stamp || std::ranges::count(kept, stamp->hash) > 0) continue;
    replaced.insert(stamp->hash);
    are_named = are_named || has_word(file.stem(), name);
  }
  std::map<std::filesystem::path, std::string> found;
  for (const std::string& hash : replaced) {
    for (const std::filesystem::path& folder : folders) {
      const ImagesByStamp& images = images_in(folder);
      if (!images.contains(hash)) continue;
      for (const std::filesystem::path& file : images.at(hash)) {
        const auto is_original = [&](const std::filesystem::path& other) { return is_copy_of(file, other); };
        if ((!are_named || has_word(file.stem(), name)) && std::ranges::none_of(images.at(hash), is_original))
          found[file] = hash;
      }
    }
  }
  return found;
}

void ReplacedTextures::commit(Transaction& writing, const std::vector<std::filesystem::path>& files,
                              const std::string& name, const std::vector<std::string>& stamps, Journal& journal) {
  const std::map<std::filesystem::path, std::string> earlier = replaced_images(files, name, stamps);
  writing.commit();
  std::vector<std::filesystem::path> leftovers;
  for (const auto& [file, hash] : earlier) {
    if (texture_stamp(file).value_or(Stamp{}).hash != hash) continue;
    try {
      journal.check_output(file);
    } catch (const Error&) {
      continue;  // it has become an input, such as a mask
    }
    leftovers.push_back(file);
  }
  set_aside(leftovers, journal);
}

}  // namespace patina
