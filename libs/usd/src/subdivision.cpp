// Catmull-Clark and Loop surfaces by OpenSubdiv, with the rules that UsdGeomMesh gives its attributes.
#include "subdivision.h"

#include <opensubdiv/far/primvarRefiner.h>
#include <opensubdiv/far/topologyDescriptor.h>
#include <pxr/usd/usdGeom/primvarsAPI.h>

#include <numeric>

namespace patina {
namespace {

namespace far = OpenSubdiv::Far;
namespace sdc = OpenSubdiv::Sdc;
using Refiner = std::unique_ptr<far::TopologyRefiner>;

/// OpenSubdiv calls these by name.
struct Weighted {
  GfVec4f value;
  void Clear() { value = GfVec4f(0); }  // NOLINT(*-identifier-naming)
  void AddWithWeight(const Weighted& other, float weight) { value += other.value * weight; }  // NOLINT(*-naming)
};

template <class T>
T value_at(const UsdAttribute& attribute, UsdTimeCode time) {
  T value{};
  attribute.Get(&value, time);
  return value;
}

sdc::Options rules_of(const UsdGeomMesh& mesh, UsdTimeCode time) {
  const auto choice = [&](const UsdAttribute& attribute, const TfTokenVector& in_order) {
    return (std::ranges::find(in_order, value_at<TfToken>(attribute, time)) - in_order.begin()) % in_order.size();
  };
  const auto& names = UsdGeomTokens;
  sdc::Options rules;
  rules.SetVtxBoundaryInterpolation(static_cast<sdc::Options::VtxBoundaryInterpolation>(
      choice(mesh.GetInterpolateBoundaryAttr(), {names->none, names->edgeOnly, names->edgeAndCorner})));
  rules.SetFVarLinearInterpolation(static_cast<sdc::Options::FVarLinearInterpolation>(choice(
      mesh.GetFaceVaryingLinearInterpolationAttr(),
      {names->none, names->cornersOnly, names->cornersPlus1, names->cornersPlus2, names->boundaries, names->all})));
  rules.SetTriangleSubdivision(static_cast<sdc::Options::TriangleSubdivision>(
      choice(mesh.GetTriangleSubdivisionRuleAttr(), {names->catmullClark, names->smooth})));
  return rules;
}

bool are_all_below(const VtIntArray& numbers, std::size_t count) {
  return std::ranges::all_of(numbers, [&](int number) { return static_cast<std::size_t>(number) < count; });
}

}  // namespace

struct Subdivision::Cage {
  Cage(const UsdGeomMesh& mesh, UsdTimeCode time, int cuts)
      : path(mesh.GetPath()),
        level(cuts),
        is_loop(value_at<TfToken>(mesh.GetSubdivisionSchemeAttr(), time) == UsdGeomTokens->loop),
        is_left_handed(value_at<TfToken>(mesh.GetOrientationAttr(), time) == UsdGeomTokens->leftHanded),
        rules(rules_of(mesh, time)),
        point_count(value_at<VtVec3fArray>(mesh.GetPointsAttr(), time).size()),
        counts(value_at<VtIntArray>(mesh.GetFaceVertexCountsAttr(), time)),
        indices(value_at<VtIntArray>(mesh.GetFaceVertexIndicesAttr(), time)),
        corners(value_at<VtIntArray>(mesh.GetCornerIndicesAttr(), time)),
        corner_sharpnesses(value_at<VtFloatArray>(mesh.GetCornerSharpnessesAttr(), time)) {
    read_creases(mesh, time);
    if (corners.size() > corner_sharpnesses.size() || !are_all_below(corners, point_count)) refuse_tags();
    refiner = refine();
  }

  [[noreturn]] void refuse_tags() const {
    refuse("the creases or corners of %s don't fit its mesh; export it again", path.GetText());
  }

  /// USD has chains of points, with a sharpness for each chain or for each edge.
  void read_creases(const UsdGeomMesh& mesh, UsdTimeCode time) {
    const auto chains = value_at<VtIntArray>(mesh.GetCreaseIndicesAttr(), time);
    const auto lengths = value_at<VtIntArray>(mesh.GetCreaseLengthsAttr(), time);
    const auto sharpnesses = value_at<VtFloatArray>(mesh.GetCreaseSharpnessesAttr(), time);
    if (!are_all_below(chains, point_count) || !are_all_below(lengths, chains.size() + 1)) refuse_tags();
    for (std::size_t chain = 0, first = 0; chain < lengths.size(); first += lengths[chain++]) {
      for (std::size_t i = first; i + 1 < first + lengths[chain]; ++i) {
        const std::size_t number = sharpnesses.size() == lengths.size() ? chain : crease_sharpnesses.size();
        if (i + 1 >= chains.size() || number >= sharpnesses.size()) refuse_tags();
        creases.insert(creases.end(), {chains[i], chains[i + 1]});
        crease_sharpnesses.push_back(sharpnesses[number]);
      }
    }
  }

  Refiner refine(const far::TopologyDescriptor::FVarChannel* channel = nullptr) const {
    far::TopologyDescriptor mesh;
    mesh.numVertices = static_cast<int>(point_count);
    mesh.numFaces = static_cast<int>(counts.size());
    mesh.numVertsPerFace = counts.cdata();
    mesh.vertIndicesPerFace = indices.cdata();
    mesh.numCreases = static_cast<int>(crease_sharpnesses.size());
    mesh.creaseVertexIndexPairs = creases.data();
    mesh.creaseWeights = crease_sharpnesses.data();
    mesh.numCorners = static_cast<int>(corners.size());
    mesh.cornerVertexIndices = corners.cdata();
    mesh.cornerWeights = corner_sharpnesses.cdata();
    mesh.numFVarChannels = channel != nullptr ? 1 : 0;
    mesh.fvarChannels = channel;
    Refiner made(far::TopologyRefinerFactory<far::TopologyDescriptor>::Create(
        mesh, {is_loop ? sdc::SCHEME_LOOP : sdc::SCHEME_CATMARK, rules}));
    if (!made) refuse("%s can't be subdivided; a Loop surface must have only triangles", path.GetText());
    far::TopologyRefiner::UniformOptions options(level);
    options.fullTopologyInLastLevel = true;
    made->RefineUniform(options);
    return made;
  }

  SdfPath path;
  int level;
  bool is_loop;
  bool is_left_handed;
  sdc::Options rules;
  std::size_t point_count;
  VtIntArray counts;
  VtIntArray indices;
  VtIntArray corners;
  VtFloatArray corner_sharpnesses;
  std::vector<int> creases;
  std::vector<float> crease_sharpnesses;
  Refiner refiner;
};

bool is_subdivision_surface(const UsdGeomMesh& mesh) {
  const auto scheme = value_at<TfToken>(mesh.GetSubdivisionSchemeAttr(), UsdTimeCode::Default());
  if (mesh.GetSubdivisionSchemeAttr().HasAuthoredValue())
    return scheme == UsdGeomTokens->catmullClark || scheme == UsdGeomTokens->loop;
  return !mesh.GetNormalsAttr().HasAuthoredValue() && !UsdGeomPrimvarsAPI(mesh).HasPrimvar(UsdGeomTokens->normals);
}

Subdivision::Subdivision(const UsdGeomMesh& mesh, UsdTimeCode time, int level)
    : cage_(std::make_shared<Cage>(mesh, time, level)) {
  const far::TopologyLevel& last = cage_->refiner->GetLevel(level);
  for (int face = 0; face < last.GetNumFaces(); ++face) {
    counts.push_back(last.GetFaceVertices(face).size());
    for (const int vertex : last.GetFaceVertices(face)) indices.push_back(vertex);
    int parent = face;
    for (int i = level; i > 0; --i) parent = cage_->refiner->GetLevel(i).GetFaceParentFace(parent);
    control_faces.push_back(parent);
  }
}

int Subdivision::level_for(const UsdGeomMesh& mesh, UsdTimeCode time, int most) {
  const Subdivision once(mesh, time, 1);
  const auto points = value_at<VtVec3fArray>(mesh.GetPointsAttr(), time);
  const VtVec3fArray smooth = once.refined(points, UsdGeomTokens->vertex);
  const VtVec3fArray flat = once.refined(points, UsdGeomTokens->varying);
  GfRange3f bounds;
  float gap = 0;
  for (const int point : once.indices) {
    bounds.UnionWith(flat[point]);
    gap = std::max(gap, (smooth[point] - flat[point]).GetLength());
  }
  // Each cut quarters the gap.
  int level = 0;
  for (; level < most && gap > 0.002F * bounds.GetSize().GetLength(); ++level) gap /= 4;
  return level;
}

std::vector<GfVec4f> Subdivision::refined_wide(std::vector<GfVec4f> values, const TfToken& interpolation,
                                               const VtIntArray& numbers) const {
  const bool is_by_corner = interpolation == UsdGeomTokens->faceVarying;
  const bool is_linear = interpolation == UsdGeomTokens->varying;
  const std::size_t needed = is_by_corner                               ? cage_->indices.size()
                             : interpolation == UsdGeomTokens->uniform  ? cage_->counts.size()
                             : interpolation == UsdGeomTokens->constant ? 1
                                                                        : cage_->point_count;
  VtIntArray places = numbers;
  if (numbers.empty()) {
    places.resize(values.size());
    std::iota(places.begin(), places.end(), 0);
  }
  if (places.size() < needed || !are_all_below(places, values.size())) return {};
  if (interpolation == UsdGeomTokens->constant) return {values[places[0]]};
  std::vector<GfVec4f> result;
  if (interpolation == UsdGeomTokens->uniform) {
    for (const int face : control_faces) result.push_back(values[places[face]]);
    return result;
  }

  const far::TopologyDescriptor::FVarChannel channel = [&] {
    far::TopologyDescriptor::FVarChannel made;
    made.numValues = static_cast<int>(values.size());
    made.valueIndices = places.cdata();
    return made;
  }();
  const Refiner own = is_by_corner ? cage_->refine(&channel) : nullptr;
  const far::TopologyRefiner& refiner = own ? *own : *cage_->refiner;
  const far::PrimvarRefiner weights(refiner);
  std::vector<Weighted> coarse(is_by_corner ? values.size() : needed);
  for (std::size_t i = 0; i < coarse.size(); ++i) coarse[i].value = values[is_by_corner ? i : places[i]];
  for (int level = 1; level <= cage_->level; ++level) {
    const far::TopologyLevel& next = refiner.GetLevel(level);
    std::vector<Weighted> fine(is_by_corner ? next.GetNumFVarValues() : next.GetNumVertices());
    is_by_corner ? weights.InterpolateFaceVarying(level, coarse, fine)
    : is_linear  ? weights.InterpolateVarying(level, coarse, fine)
                 : weights.Interpolate(level, coarse, fine);
    coarse = std::move(fine);
  }
  std::vector<Weighted> limit = coarse;
  if (!is_by_corner) {
    if (!is_linear) weights.Limit(coarse, limit);
    for (const Weighted& each : limit) result.push_back(each.value);
    return result;
  }
  Weighted* first = limit.data();
  weights.LimitFaceVarying(coarse, first);
  for (int face = 0; face < std::ssize(counts); ++face) {
    for (const int number : refiner.GetLevel(cage_->level).GetFaceFVarValues(face))
      result.push_back(limit[number].value);
  }
  return result;
}

VtVec3fArray Subdivision::normals(const VtVec3fArray& points) const {
  constexpr float crease_cosine = 0.7F;
  const far::TopologyLevel& last = cage_->refiner->GetLevel(cage_->level);
  std::vector<GfVec3f> of_faces;
  for (int face = 0; face < last.GetNumFaces(); ++face) {
    const auto point = [&](int k) { return points[last.GetFaceVertices(face)[k % counts[face]]]; };
    of_faces.push_back(GfVec3f(GfCross(GfVec3d(point(2) - point(0)), GfVec3d(point(3) - point(1))).GetNormalized(0)));
  }
  VtVec3fArray result;
  for (int face = 0; face < last.GetNumFaces(); ++face) {
    for (const int vertex : last.GetFaceVertices(face)) {
      GfVec3f sum(0);
      for (const int other : last.GetVertexFaces(vertex)) {
        if (GfDot(of_faces[face], of_faces[other]) > crease_cosine) sum += of_faces[other];
      }
      result.push_back(sum.GetNormalized() * (cage_->is_left_handed ? -1.0F : 1.0F));
    }
  }
  return result;
}

}  // namespace patina
