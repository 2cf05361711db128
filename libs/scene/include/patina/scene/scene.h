#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace patina {

using Json = nlohmann::json;

/// A glTF 2.0 document and its data. A glTF source is one as it stands, with all that Patina doesn't understand, and
/// other formats are converted into one. In `Mesh::scene` its images are empty, and are the mesh's textures by number.
///
/// Functions on a scene throw an `Error` or a `Json::exception` if it is damaged, and neither names a file.
struct Scene {
  Json document;
  std::vector<std::string> views;  ///< the bytes of each of the document's buffer views

  /// With nothing in it.
  Scene();
  /// From a GLB that has all its data within it.
  explicit Scene(std::string_view glb);

  /// Throws past the format's limit of 4 GB. The same scene gives the same bytes.
  std::string to_glb() const;

  /// An item of a top-level array, such as "nodes". Throws if there is no such one.
  const Json& item(const char* array, const Json& index) const;
  Json& item(const char* array, const Json& index);

  /// These return the number of what they add.
  int append(const char* array, Json added);
  int append_unless_there(const char* array, const Json& added);
  int add_view(std::string bytes);

  /// Lists an extension as used.
  void use_extension(const std::string& name);
  /// Takes it off the lists of those used and required.
  void forget_extension(const std::string& name);
};

/// The key of a scene that was converted from another format. Its materials are only names, and stand for the mesh's.
inline constexpr const char* converted_key = "patina:converted";

/// A member of an object, or null if it has none, which iterates as an empty array does.
const Json& member(const Json& object, const char* key);

/// The object's extension of that name, or null.
const Json& extension(const Json& object, const char* name);

/// "image/png" or "image/jpeg", judged by the content; empty for a format that glTF holds only by an extension.
std::string_view gltf_image_type(std::string_view encoded);

}  // namespace patina
