#pragma once

#include <OpenEXR/ImfHeader.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "patina/core/journal.h"
#include "patina/maps/thickness_map.h"

namespace patina {

inline constexpr int map_format_version = 3;

/// A file that belongs to a map and lies beside it.
struct SideFile {
  std::string name;
  std::string hash;
};

/// Where a path that a map stores leads. If the map is a symbolic link, that is from the real file's folder, unless the
/// file with this hash is only beside the link.
std::filesystem::path beside_map(const std::filesystem::path& map_file, const std::filesystem::path& stored,
                                 const std::string& hash);

/// The `patina:` attributes of one EXR file. Numbers and text are attributes of those types; the rest is JSON text.
class MapHeader {
 public:
  /// For writing.
  explicit MapHeader(MapKind kind);
  /// Reads the header and no pixels. Throws unless it is a map of a known version, within the limits.
  MapHeader(std::filesystem::path file, Journal& journal);

  MapKind kind() const;
  void require_kind(MapKind wanted) const;

  void set(const std::string& name, const nlohmann::json& value);
  void set_side_files(const std::string& name, const std::vector<SideFile>& files);
  /// Bytes that are no text. Only the first tile has them.
  void set_bytes(const std::string& name, std::string_view bytes);
  void drop_bytes();
  void set_tile(const Tile& tile);

  template <class T>
  T get(const std::string& name) const {
    try {
      return attribute(name, std::is_same_v<T, std::string>).template get<T>();
    } catch (const nlohmann::json::exception&) {
      damaged("its attribute patina:" + name + " can't be read");
    }
  }
  /// For an attribute that older maps lack.
  template <class T>
  T get_or(const std::string& name, T fallback) const {
    return exr_.find("patina:" + name) == exr_.end() ? std::move(fallback) : get<T>(name);
  }
  std::string bytes(const std::string& name) const;
  std::vector<SideFile> side_files(const std::string& name) const;
  std::vector<SideFile> all_side_files() const;
  /// Forbids outputs to replace the side files, read or not.
  void protect_side_files(Journal& journal) const;
  /// Whether the map lists one side file under this name, and that is there.
  bool has_side_file(const std::string& name) const;
  /// The path of a side file. Throws if it is missing or has changed.
  std::filesystem::path checked_path(const SideFile& side, Journal& journal) const;
  Tile tile() const;

  [[noreturn]] void damaged(const std::string& how) const;
  const std::filesystem::path& file() const { return file_; }
  const Imf::Header& exr() const { return exr_; }

 private:
  nlohmann::json attribute(const std::string& name, bool is_text) const;

  std::filesystem::path file_;
  Imf::Header exr_;
};

}  // namespace patina
