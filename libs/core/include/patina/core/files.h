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

/// Every output goes through here. `write` fills a hidden file beside `file`, with the same extension, and must throw
/// if it can't; only then is that renamed. Folders are made as needed, and an input is never replaced.
void write_atomically(const std::filesystem::path& file, Journal& journal,
                      const std::function<void(const std::filesystem::path& temporary)>& write);

void write_file(const std::filesystem::path& file, std::string_view bytes, Journal& journal);

/// The extension in lower case, with its dot.
std::string extension_of(const std::filesystem::path& file);

/// The path that leads from the folder of `from_file` to `file`. Stored paths are of this kind, so folders can move.
std::filesystem::path path_from(const std::filesystem::path& from_file, const std::filesystem::path& file);

/// The folder of the running program.
std::filesystem::path program_folder();

}  // namespace patina
