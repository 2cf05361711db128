#pragma once

#include <filesystem>

#include "patina/core/asset_folder.h"
#include "patina/core/error.h"
#include "patina/core/journal.h"
#include "patina/scene/scene.h"

namespace patina {

/// The document of a .gltf or .glb file, with no views yet.
Scene parse_gltf(std::string_view bytes);

/// Fills the views from the file's buffers, which must be in `folder`. One that meshopt has compressed gets its bytes
/// as they are.
void load_views(Scene& scene, std::string_view bytes, const std::filesystem::path& file, const AssetFolder& folder,
                Journal& journal);

/// The names that meshopt compression has had.
inline constexpr std::array meshopt_extensions{"EXT_meshopt_compression", "KHR_meshopt_compression"};

/// The bytes in a "data:" URI.
std::string data_of_uri(std::string_view uri);

/// Without control characters, and short.
std::string one_line(std::string text);

/// Calls `action`, and starts the message of any fault with the file's name.
template <class Action>
auto blaming(const std::filesystem::path& file, const Action& action) {
  try {
    return action();
  } catch (const UsageError&) {
    throw;
  } catch (const Error& error) {
    if (std::string_view(error.what()).starts_with(file.string())) throw;
    fail("{}: {}", file.string(), error.what());
  } catch (const Json::exception& error) {
    const std::string_view what = error.what();
    fail("{}: not valid glTF ({}); export it again", file.string(),
         one_line(std::string(what.substr(what.find(']') + 1))));
  } catch (const std::out_of_range&) {
    fail("{}: not valid glTF (its arrays don't fit each other); export it again", file.string());
  }
}

}  // namespace patina
