#include "source_file.h"

#include <iconv.h>

#include "outside_images.h"
#include "patina/core/files.h"
#include "patina/core/memory.h"
#include "patina/core/text.h"
#include "patina/core/udim.h"
#include "patina/mesh/materials.h"
#include "patina/scene/gltf_file.h"
#include "patina/scene/side_files.h"
#include "patina/scene/usd_translator.h"

namespace patina {
namespace {

const std::vector<std::string> mesh_formats{".obj", ".ply", ".stl",  ".gltf", ".glb", ".fbx",
                                            ".dae", ".usd", ".usda", ".usdc", ".usdz"};
constexpr double memory_per_file_byte = 8;

std::vector<TextureTile> tiles_of(const std::map<int, std::filesystem::path>& files) {
  std::vector<TextureTile> tiles;
  tiles.reserve(files.size());
  for (const auto& [udim, file] : files) tiles.push_back({udim, absolute(file), ""});
  return tiles;
}

}  // namespace

SourceFile read_source_file(const std::filesystem::path& file, const ImportOptions& options, Journal& journal) {
  const std::string format = extension_of(file);
  require_file(file, journal);
  if (std::ranges::find(mesh_formats, format) == mesh_formats.end()) {
    fail("not a mesh format that Patina reads; use one of {}, or give --tile for a texture", join(mesh_formats, " "));
  }
  require_memory(memory_per_file_byte * static_cast<double>(std::filesystem::file_size(file)), "reading it",
                 "decimate the mesh");
  std::string bytes = read_file(file, journal);
  // A binary STL starts with any bytes at all.
  if (format != ".stl" || bytes.find(std::string_view("s\0o\0l\0i\0d", 9)) < 4) make_utf8(bytes, file);
  strip_byte_order_mark(bytes);
  if (bytes.empty()) fail("the file is empty");
  if (bytes.starts_with("version https://git-lfs")) {
    fail("a Git LFS pointer, and not the mesh itself; fetch it with 'git lfs pull'");
  }

  SourceFile source{file, AssetFolder(file, options.allowed_folders)};
  if (format == ".gltf" || format == ".glb") {
    read_gltf(bytes, source, journal);
  } else {
    if (format == ".ply") {
      read_ply(bytes, source, journal);
    } else if (is_usd_file(file)) {
      read_usd(source, journal);
    } else {
      read_with_assimp(std::move(bytes), source, journal);
    }
    mark_as_converted(source);
  }
  return source;
}

void mark_as_converted(SourceFile& source) {
  source.scene.document[converted_key] = true;
  for (SourceMaterial& material : source.materials) {
    mark_main_mapping(material);
    source.scene.append("materials", {{"name", material.name}});
  }
}

void make_utf8(std::string& text, const std::filesystem::path& file) {
  if (!text.starts_with("\xff\xfe") && !text.starts_with("\xfe\xff")) return;
  std::string converted(2 * text.size(), '\0');
  char* from = text.data();
  char* to = converted.data();
  std::size_t unread = text.size();
  std::size_t room = converted.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  if (unread > 0) fail("{}: its UTF-16 text is damaged or cut short; save it again, as UTF-8", file.string());
  converted.resize(converted.size() - room);
  text = std::move(converted);
}

TextureUse add_texture(SourceTexture texture, SourceFile& source) {
  if (texture.is_missing()) return {};
  const auto is_same = [&](const SourceTexture& other) {
    return other.bytes == texture.bytes && other.tiles == texture.tiles && other.colours == texture.colours;
  };
  const auto found = std::ranges::find_if(source.textures, is_same) - source.textures.begin();
  if (found == std::ssize(source.textures)) source.textures.push_back(std::move(texture));
  return {static_cast<int>(found)};
}

SourceTexture read_texture(const std::string& name, const std::filesystem::path& owner, const SourceFile& source,
                           Journal& journal) {
  if (const auto files = find_udim_tiles(name, owner, source.path); !files.empty()) {
    const std::string pattern = unescaped_uri(name);
    return {utf8_text(pattern.substr(pattern.find_last_of("/\\") + 1)), "", tiles_of(files)};
  }
  const auto file = find_side_file(name, owner, journal, source.path);
  SourceTexture texture{utf8_text(file ? file->filename().string() : name), file ? read_file(*file, journal) : ""};
  if (texture.bytes.empty()) {
    journal.warn(fmt::format("{}: the texture {} is {}, so a plain colour stands in; put it beside the mesh",
                             source.path.string(), one_line(name), file ? "empty" : "missing"));
  }
  if (!file || texture.bytes.empty()) return texture;
  if (const std::optional<std::string> pattern = udim_pattern_of(file->filename())) {
    texture.tiles = tiles_of(udim_files(file->parent_path() / *pattern));
  }
  if (!source.folder.holds(*file)) admit_outside_image(texture, *file, source, journal);
  return texture;
}

}  // namespace patina
