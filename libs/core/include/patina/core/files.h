#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "patina/core/journal.h"

namespace patina {

/// Throws unless `file` is a readable file, and records it as an input.
void require_file(const std::filesystem::path& file, Journal& journal);

/// The whole file, recorded as an input.
std::string read_file(const std::filesystem::path& file, Journal& journal);

/// As `read_file`, for what people type: without a byte-order mark, and refused past `max_text_bytes`.
std::string read_text(const std::filesystem::path& file, Journal& journal);
inline constexpr std::size_t max_text_bytes = std::size_t{16} << 20;

void strip_byte_order_mark(std::string& text);

/// Every output goes through one of these: a hidden file beside the real one, with the same extension, which `commit`
/// renames and the destructor otherwise removes. Files that belong together are all filled before any is committed.
/// Folders are made as needed, and an input is never replaced.
class PendingFile {
 public:
  PendingFile(std::filesystem::path file, Journal& journal);
  ~PendingFile();
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;

  const std::filesystem::path& file() const { return file_; }
  const std::filesystem::path& temporary() const { return temporary_; }
  void fill(std::string_view bytes) const;
  void commit();

 private:
  std::filesystem::path file_;
  std::filesystem::path temporary_;
  Journal& journal_;
};

void write_file(const std::filesystem::path& file, std::string_view bytes, Journal& journal);

/// The extension in lower case, with its dot.
std::string extension_of(const std::filesystem::path& file);

/// The path that leads from the folder of `from_file` to `file`. Stored paths are of this kind, so folders can move.
std::filesystem::path path_from(const std::filesystem::path& from_file, const std::filesystem::path& file);

/// The folder of the running program.
std::filesystem::path program_folder();

}  // namespace patina
