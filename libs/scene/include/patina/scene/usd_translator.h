#pragma once

#include <filesystem>

#include "patina/core/journal.h"
#include "patina/scene/packed_numbers.h"
#include "patina/scene/scene.h"

// All that calls OpenUSD is in one optional program, lib/patina/patina-usd, so that it can have libraries of its own.
// It takes a request and gives a reply, both JSON values with packed numbers.
namespace patina {

/// Judged by the extension.
bool is_usd_file(const std::filesystem::path& file);

/// Throws, and says how to get it, if this build has no translator.
void require_usd(const std::filesystem::path& file);

/// The reply's notices, warnings and files go to the journal. Its error is thrown, as a fault of `file`.
Json ask_usd_translator(Json request, const std::filesystem::path& file, Journal& journal);

/// Where a node and a primitive of a converted scene were in their USD file, as keys of their "extras".
inline constexpr const char* usd_path_key = "usd:path";
inline constexpr const char* usd_shape_key = "usd:shape";
inline constexpr const char* usd_group_key = "usd:group";

}  // namespace patina
