#include "gltf_extensions.h"

#include "patina/core/error.h"

namespace patina {

void check_gltf_extensions(std::string_view bytes, const std::filesystem::path& file, Journal& journal) {
  // A flat list of names, so there is no need to parse the document a second time.
  const std::size_t start = bytes.find("\"extensionsRequired\"");
  if (start == std::string_view::npos) return;
  const std::string_view required = bytes.substr(start, bytes.find(']', start) - start);
  for (const char* name : {"EXT_meshopt_compression", "KHR_meshopt_compression", "KHR_mesh_quantization"}) {
    if (required.find(name) == std::string_view::npos) continue;
    fail("{}: it needs {}, which Patina doesn't read; export it again with plain floats", file.string(), name);
  }
  for (const char* name : {"EXT_texture_webp", "EXT_texture_avif", "KHR_texture_basisu"}) {
    if (required.find(name) == std::string_view::npos) continue;
    journal.warn(fmt::format("{}: its textures need {}, so plain colours stand in; export them as PNG or JPEG",
                             file.string(), name));
  }
}

}  // namespace patina
