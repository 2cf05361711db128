#include "stage.h"

#include <pxr/base/tf/errorMark.h>
#include <pxr/base/ts/spline.h>
#include <pxr/usd/ar/packageUtils.h>
#include <pxr/usd/pcp/errors.h>
#include <pxr/usd/usd/clipsAPI.h>
#include <pxr/usd/usd/primRange.h>
#include <pxr/usd/usdGeom/metrics.h>
#include <pxr/usd/usdGeom/tokens.h>
#include <pxr/usd/usdUtils/dependencies.h>

#include <set>

namespace patina {
namespace {

/// The file on disk, for a path that may lead into a package.
std::string outer_file(const std::string& path) {
  return ArSplitPackageRelativePathOuter(path).first;
}

void require_plugin(const std::string& file) {
  if (file.empty() || SdfFileFormat::FindByExtension(file)) return;
  const std::string extension = SdfFileFormat::GetFileExtension(file);
  refuse(
      "it refers to %s, and this OpenUSD has no plug-in for %s files; convert that to USD, or give scripts/add-usd "
      "an OpenUSD that has one",
      file.c_str(), extension == "abc" ? "Alembic" : ("." + extension).c_str());
}

/// Each prim once, with those of prototypes.
template <class Visit>
void for_each_prim(const UsdStageRefPtr& stage, const Visit& visit) {
  std::vector<UsdPrim> roots = stage->GetPrototypes();
  roots.push_back(stage->GetPseudoRoot());
  for (const UsdPrim& root : roots) {
    for (const UsdPrim& prim : UsdPrimRange(root, UsdPrimIsActive)) {
      if (!prim.IsPseudoRoot()) visit(prim);
    }
  }
}

/// A stage opens a value clip only when it needs one of its frames, and passes over one that is missing.
void add_clips(const UsdPrim& prim, std::set<std::string>& files) {
  const UsdClipsAPI clips(prim);
  VtDictionary sets;
  clips.GetClips(&sets);
  for (const auto& [name, set] : sets) {
    VtArray<SdfAssetPath> paths = clips.ComputeClipAssetPaths(name);
    if (SdfAssetPath manifest; clips.GetClipManifestAssetPath(&manifest, name) && !manifest.GetAssetPath().empty())
      paths.push_back(manifest);
    for (const SdfAssetPath& path : paths.AsConst()) {
      if (path.GetResolvedPath().empty())
        refuse("a reference is broken: the value clip %s of %s is missing", path.GetAssetPath().c_str(),
               prim.GetPath().GetText());
      require_plugin(path.GetResolvedPath());
      files.insert(outer_file(path.GetResolvedPath()));
    }
  }
}

}  // namespace

UsdStageRefPtr open_stage(const std::string& file) {
  TfErrorMark mark;
  UsdStageRefPtr stage = UsdStage::Open(file, UsdStage::LoadAll);
  if (!stage) {
    refuse("can't be read as USD (%s); export it again",
           mark.IsClean() ? "it is damaged" : mark.GetBegin()->GetCommentary().c_str());
  }
  if (const PcpErrorVector errors = stage->GetCompositionErrors(); !errors.empty()) {
    if (const auto reference = std::dynamic_pointer_cast<PcpErrorInvalidAssetPath>(errors.front()))
      require_plugin(reference->assetPath);
    if (const auto sublayer = std::dynamic_pointer_cast<PcpErrorInvalidSublayerPath>(errors.front()))
      require_plugin(sublayer->sublayerPath);
    refuse("a reference is broken: %s", errors.front()->ToString().c_str());
  }
  mark.Clear();
  return stage;
}

Json describe_stage(const UsdStageRefPtr& stage) {
  std::set<std::string> files;
  for (const SdfLayerHandle& layer : stage->GetUsedLayers()) {
    if (!layer->GetRealPath().empty()) files.insert(outer_file(layer->GetRealPath()));
  }
  for_each_prim(stage, [&](const UsdPrim& prim) { add_clips(prim, files); });
  const double unit = UsdGeomGetStageMetersPerUnit(stage);
  if (!(unit > 0 && std::isfinite(unit))) refuse("its metersPerUnit is %g, and must be above 0", unit);
  return {{"files", files}, {"is_z_up", UsdGeomGetStageUpAxis(stage) == UsdGeomTokens->z}, {"metres_per_unit", unit}};
}

std::optional<double> first_key(const UsdAttribute& attribute) {
  if (attribute.HasSpline()) {
    const TsKnotMap knots = attribute.GetSpline().GetKnots();
    if (!knots.empty()) return knots.begin()->GetTime();
  }
  double first = 0;
  double next = 0;
  bool has_samples = false;
  attribute.GetBracketingTimeSamples(UsdTimeCode::EarliestTime().GetValue(), &first, &next, &has_samples);
  return has_samples ? std::optional(first) : std::nullopt;
}

UsdTimeCode first_time(const UsdStageRefPtr& stage) {
  if (stage->GetRootLayer()->HasStartTimeCode()) return stage->GetStartTimeCode();
  // Velocities and splines run on before their keys, so USD's "earliest time" would send things to infinity.
  std::optional<double> first;
  for_each_prim(stage, [&](const UsdPrim& prim) {
    for (const UsdAttribute& attribute : prim.GetAuthoredAttributes()) {
      if (const std::optional<double> key = first_key(attribute)) first = std::min(first.value_or(*key), *key);
    }
  });
  return first.value_or(0);
}

Json list_dependencies(const Json& request) {
  std::vector<SdfLayerRefPtr> layers;
  std::vector<std::string> paths;
  std::vector<std::string> missing;
  UsdUtilsComputeAllDependencies(SdfAssetPath(request.at("file").get<std::string>()), &layers, &paths, &missing);
  for (const SdfLayerRefPtr& layer : layers) paths.push_back(layer->GetRealPath());
  std::ranges::transform(paths, paths.begin(), outer_file);
  return {{"dependencies", paths}};
}

}  // namespace patina
