#include "page.h"

#include "page_geometry.h"
#include "patina/core/error.h"
#include "patina/core/files.h"
#include "patina/core/markup.h"
#include "patina/core/shipped_files.h"
#include "patina/picture/bare_image.h"
#include "patina/scene/references.h"

namespace patina {
namespace {

/// Names and extras may hold the paths of the user's files, and a page is made to be sent to others.
void drop_labels(Json& value) {
  if (value.is_object()) {
    for (const char* key : {"name", "extras", "KHR_xmp", "KHR_xmp_json_ld"}) value.erase(key);
  }
  if (!value.is_structured()) return;
  for (Json& each : value) drop_labels(each);
}

/// So may the metadata of its images.
void strip_images(Scene& scene) {
  for (const Json& image : member(scene.document, "images")) {
    if (!image.contains("bufferView")) continue;
    std::string& bytes = scene.views.at(image["bufferView"].get<std::size_t>());
    if (!gltf_image_type(bytes).empty()) bytes = bare_image(bytes, "an image of the asset").bytes;
  }
}

void fill_gap(std::string& page, std::string_view name, const std::string& text) {
  const std::string gap = fmt::format("<!--{}-->", name);
  for (std::size_t at = page.find(gap); at != std::string::npos; at = page.find(gap, at + text.size()))
    page.replace(at, gap.size(), text);
}

}  // namespace

std::string read_page_template() {
  const std::filesystem::path file = shipped_file("page/page.html");
  if (!exists(file)) fail("this Patina was built without its web page; run scripts/bundle-page, which needs npm");
  Journal unrecorded;
  return read_file(file, unrecorded);
}

std::string encode_scene(Scene scene, const ExportTarget& target) {
  if (export_kind(target.output) != ExportKind::page) return scene.to_glb();
  scene.document.erase("animations");
  drop_labels(scene.document);
  compress_geometry(scene);
  drop_unused_data(scene);
  strip_images(scene);
  std::string page = read_page_template();
  fill_gap(page, "job_hash", target.job_hash);
  fill_gap(page, "title", markup_text(target.name));
  fill_gap(page, "asset", base64(scene.to_glb()));
  return page;
}

}  // namespace patina
