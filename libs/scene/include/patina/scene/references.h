#pragma once

#include <functional>

#include "patina/scene/scene.h"

// The items of a glTF document refer to each other by number, so taking one out renumbers the rest.
namespace patina {

/// Calls `visit(holder, key)` on each texture that a material has, its extensions' too. `holder[key]` has the "index".
void for_each_texture_info(Json& material, const std::function<void(Json&, const std::string&)>& visit);

/// Calls `visit` on each number that refers to an item of a top-level array: "nodes", "meshes", "materials",
/// "textures", "images", "samplers", "accessors" or "bufferViews".
void for_each_reference(Json& document, std::string_view array, const std::function<void(Json&)>& visit);

/// Whether anything refers to each item. Throws if a number is past the last.
std::vector<bool> referenced_items(Scene& scene, const char* array);

/// Removes the items that are not to be kept, which nothing may refer to. Returns the new number of each.
std::vector<int> keep_items(Scene& scene, const char* array, const std::vector<bool>& kept);

/// False if the document has an extension that may hold numbers which `for_each_reference` doesn't know of.
bool can_renumber(const Scene& scene);

/// Removes the textures, images, samplers, accessors and views that nothing uses, if it `can_renumber`.
void drop_unused_data(Scene& scene);

}  // namespace patina
