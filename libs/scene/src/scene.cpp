#include "patina/scene/scene.h"

#include <cstring>

#include "patina/core/error.h"
#include "patina/core/version.h"
#include "patina/scene/glb_format.h"

namespace patina {
namespace {

std::string_view checked_slice(std::string_view bytes, std::size_t offset, std::size_t length) {
  if (offset > bytes.size() || length > bytes.size() - offset) fail("its data is cut short");
  return bytes.substr(offset, length);
}

std::string_view chunk_at(std::string_view glb, std::size_t offset) {
  std::uint32_t length = 0;
  std::memcpy(&length, checked_slice(glb, offset, sizeof length).data(), sizeof length);
  return checked_slice(glb, offset + 8, length);
}

std::size_t padded(std::size_t size) {
  return (size + 3) / 4 * 4;
}

void append_word(std::string& bytes, std::size_t word) {
  for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(word >> shift);
}

}  // namespace

GlbChunks split_glb(std::string_view glb) {
  if (!glb.starts_with(glb_magic)) fail("it is not a GLB file");
  if (checked_slice(glb, 4, 1)[0] != 2) fail("it is not of glTF's version 2");
  const std::string_view json = chunk_at(glb, 12);
  const std::size_t next = 20 + json.size();
  return {json, next + 8 <= glb.size() ? chunk_at(glb, next) : std::string_view()};
}

std::string_view view_bytes(const Json& view, std::string_view buffer) {
  return checked_slice(buffer, whole_number(view, "byteOffset"), whole_number(view.at("byteLength")));
}

std::size_t whole_number(const Json& value) {
  const double number = value.is_number() ? value.get<double>() : -1;
  if (!(number >= 0 && number < 1e15) || number != std::floor(number)) {
    fail("it has {:.20} where a count or an index belongs", value.dump(-1, ' ', true, Json::error_handler_t::replace));
  }
  return static_cast<std::size_t>(number);
}

std::size_t whole_number(const Json& object, const char* key, std::size_t absent) {
  return object.contains(key) ? whole_number(object[key]) : absent;
}

Scene::Scene() {
  document["asset"] = {{"version", "2.0"}, {"generator", fmt::format("Patina {}", version())}};
}

Scene::Scene(std::string_view glb) {
  const GlbChunks chunks = split_glb(glb);
  document = Json::parse(chunks.json);
  for (const Json& view : member(document, "bufferViews")) views.emplace_back(view_bytes(view, chunks.binary));
}

std::string Scene::to_glb() const {
  Json laid_out = document;
  std::size_t length = 0;
  for (std::size_t i = 0; i < views.size(); ++i) {
    // glTF allows no empty view.
    const std::size_t size = std::max<std::size_t>(views[i].size(), 1);
    laid_out["bufferViews"][i].update({{"buffer", 0}, {"byteOffset", length}, {"byteLength", size}});
    length += padded(size);
  }
  laid_out.erase("buffers");
  if (length > 0) laid_out["buffers"][0]["byteLength"] = length;
  for (auto entry = laid_out.begin(); entry != laid_out.end();) {
    entry = entry->is_array() && entry->empty() ? laid_out.erase(entry) : std::next(entry);
  }
  std::string json = laid_out.dump(-1, ' ', false, Json::error_handler_t::replace);
  json.resize(padded(json.size()), ' ');
  const std::size_t size = 20 + json.size() + (length == 0 ? 0 : 8 + length);
  if (size > std::numeric_limits<std::uint32_t>::max()) {
    fail("the GLB would be {:.1f} GB, and the format holds 4; use fewer triangles or smaller textures", size / 1e9);
  }

  std::string glb(glb_magic);
  glb.reserve(size);
  for (const std::size_t word : {std::size_t{2}, size, json.size()}) append_word(glb, word);
  glb.append("JSON").append(json);
  if (length == 0) return glb;
  append_word(glb, length);
  glb.append("BIN\0", 4);
  for (const std::string& view : views) {
    glb.append(view).append(padded(std::max<std::size_t>(view.size(), 1)) - view.size(), '\0');
  }
  return glb;
}

const Json& Scene::item(const char* array, const Json& index) const {
  const Json& items = member(document, array);
  const std::size_t number = whole_number(index);
  if (number >= items.size()) fail("it uses number {} of its {}, and has only {}", number, array, items.size());
  return items.at(number);
}

Json& Scene::item(const char* array, const Json& index) {
  return const_cast<Json&>(std::as_const(*this).item(array, index));
}

int Scene::append(const char* array, Json added) {
  Json& items = document[array];
  items.push_back(std::move(added));
  return static_cast<int>(items.size()) - 1;
}

int Scene::append_unless_there(const char* array, const Json& added) {
  const Json& items = member(document, array);
  const auto found = std::find(items.begin(), items.end(), added);
  return found != items.end() ? static_cast<int>(found - items.begin()) : append(array, added);
}

int Scene::add_view(std::string bytes) {
  views.push_back(std::move(bytes));
  return append("bufferViews", Json::object());
}

void Scene::use_extension(const std::string& name) {
  Json& used = document["extensionsUsed"];
  if (std::find(used.begin(), used.end(), name) == used.end()) used.push_back(name);
}

void Scene::forget_extension(const std::string& name) {
  for (const char* list : {"extensionsUsed", "extensionsRequired"}) {
    if (document.contains(list)) std::erase(document[list].get_ref<Json::array_t&>(), name);
  }
}

const Json& member(const Json& object, const char* key) {
  static const Json absent;
  const auto found = object.find(key);
  return found == object.end() ? absent : *found;
}

const Json& extension(const Json& object, const char* name) {
  return member(member(object, "extensions"), name);
}

std::string_view gltf_image_type(std::string_view encoded) {
  if (encoded.starts_with("\x89PNG")) return "image/png";
  return encoded.starts_with("\xff\xd8\xff") ? "image/jpeg" : "";
}

}  // namespace patina
