#include <pxr/base/arch/fileSystem.h>
#include <pxr/base/tf/errorMark.h>
#include <pxr/usd/sdf/primSpec.h>
#include <pxr/usd/usdGeom/metrics.h>
#include <pxr/usd/usdUtils/usdzPackage.h>
#include <utime.h>

#include <filesystem>
#include <fstream>

#include "stage.h"
#include "write_parts.h"

namespace patina {
namespace {

/// OpenUSD writes only to files, and the caller puts their bytes in place.
class Workbench {
 public:
  Workbench() : folder_(ArchMakeTmpSubdir(ArchGetTmpDir(), "patina-usd")) {
    if (folder_.empty()) refuse("can't make a folder in %s; set TMPDIR", ArchGetTmpDir());
  }
  ~Workbench() {
    std::error_code ignored;
    remove_all(folder_, ignored);
  }
  Workbench(const Workbench&) = delete;
  Workbench& operator=(const Workbench&) = delete;

  Json encoded(const SdfLayerHandle& layer, const std::string& extension) const {
    return bytes_of(saved(layer, "layer" + extension));
  }

  /// With all that it refers to. `files` are by their paths from the layer.
  Json packaged(const SdfLayerHandle& layer, const Json& files) const {
    for (const auto& [name, bytes] : files.items()) {
      const std::filesystem::path file = folder_ / name;
      create_directories(file.parent_path());
      std::ofstream stream(file, std::ios::binary);
      stream.write(reinterpret_cast<const char*>(bytes.get_binary().data()), std::ssize(bytes.get_binary()));
      stream.close();
      if (!stream) refuse("can't write in %s; set TMPDIR to a disk with room", folder_.c_str());
      backdate(file);
    }
    const std::string package = folder_ / "package.usdz";
    if (!UsdUtilsCreateNewUsdzPackage(SdfAssetPath(saved(layer, "aged.usdc")), package)) {
      refuse("can't be packed, since a file that it names is missing; write a .usdc file instead");
    }
    return bytes_of(package);
  }

 private:
  /// A package holds its files' dates, and the same input should give the same bytes.
  static void backdate(const std::filesystem::path& file) {
    constexpr utimbuf year_2000{946'728'000, 946'728'000};
    utime(file.c_str(), &year_2000);
  }

  static Json bytes_of(const std::string& file) {
    std::vector<std::uint8_t> bytes(std::filesystem::file_size(file));
    if (!std::ifstream(file, std::ios::binary).read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes)))
      refuse("can't read %s", file.c_str());
    return Json::binary(std::move(bytes));
  }

  std::string saved(const SdfLayerHandle& layer, const std::string& name) const {
    if (!layer->Export(folder_ / name)) refuse("can't write in %s; set TMPDIR to a disk with room", folder_.c_str());
    backdate(folder_ / name);
    return folder_ / name;
  }

  std::filesystem::path folder_;
};

/// A stage takes its unit, its axis and its times from its root layer alone.
SdfLayerRefPtr layer_like(const SdfLayerHandle& below) {
  SdfLayerRefPtr layer = SdfLayer::CreateAnonymous(".usda");
  const SdfPrimSpecHandle own = below->GetPseudoRoot();
  for (const TfToken& key : own->ListInfoKeys()) {
    if (key != SdfFieldKeys->SubLayers && key != SdfFieldKeys->SubLayerOffsets && key != SdfFieldKeys->LayerRelocates) {
      layer->GetPseudoRoot()->SetInfo(key, own->GetInfo(key));
    }
  }
  return layer;
}

/// Returns the materials' paths, and their UVs.
std::pair<SdfPathVector, TextureUvs> fill_layer(const SdfLayerRefPtr& layer, const Json& request, Json& reply) {
  const UsdStageRefPtr stage = UsdStage::Open(layer);
  const BoundMaterials bound =
      request.contains("source") ? write_overs(stage, request, reply) : write_asset(stage, request);
  UsdGeomSetStageUpAxis(stage, UsdGeomGetStageUpAxis(stage));
  UsdGeomSetStageMetersPerUnit(stage, UsdGeomGetStageMetersPerUnit(stage));
  if (request.contains("frames")) {
    const bool has_range = stage->HasAuthoredTimeCodeRange();
    const double first = request["frames"].front();
    const double last = request["frames"].back();
    stage->SetStartTimeCode(has_range ? std::min(first, stage->GetStartTimeCode()) : first);
    stage->SetEndTimeCode(has_range ? std::max(last, stage->GetEndTimeCode()) : last);
  }
  SdfPathVector paths;
  for (std::size_t i = 0; i < bound.materials.size(); ++i) {
    add_network(bound.materials[i].GetPrim(), request["materials"][i].at("preview"), bound.uvs);
    paths.push_back(bound.materials[i].GetPath());
  }
  return {paths, bound.uvs};
}

SdfLayerRefPtr materialx_layer(const SdfLayerHandle& below, const Json& materials, const SdfPathVector& paths,
                               const TextureUvs& uvs) {
  SdfLayerRefPtr layer = layer_like(below);
  const UsdStageRefPtr stage = UsdStage::Open(layer);
  for (std::size_t i = 0; i < paths.size(); ++i) {
    if (materials[i].contains("materialx")) add_network(stage->OverridePrim(paths[i]), materials[i]["materialx"], uvs);
  }
  return layer;
}

}  // namespace

Json write_stage(const Json& request) {
  const std::string extension = request.at("extension");
  const UsdStageRefPtr source = request.contains("source") ? open_stage(request["source"]) : nullptr;
  const SdfLayerRefPtr layer = source ? layer_like(source->GetRootLayer()) : SdfLayer::CreateAnonymous(".usda");
  Json reply = Json::object();
  if (source) {
    layer->SetSubLayerPaths({request["source"]});
    reply = describe_stage(source);
  }
  const TfErrorMark mark;
  const auto [materials, uvs] = fill_layer(layer, request, reply);
  if (!mark.IsClean()) refuse("OpenUSD can't lay the materials over it: %s", mark.GetBegin()->GetCommentary().c_str());

  const Workbench bench;
  if (extension == ".usdz") {
    reply["layer"] = bench.packaged(layer, request.at("files"));
    return reply;
  }
  if (source) layer->SetSubLayerPaths({request.at("way_to_source")});
  reply["layer"] = bench.encoded(layer, extension);
  const SdfLayerRefPtr over = materialx_layer(layer, request["materials"], materials, uvs);
  over->SetSubLayerPaths({request.at("way_to_layer")});
  reply["materialx_layer"] = bench.encoded(over, extension);
  return reply;
}

}  // namespace patina
