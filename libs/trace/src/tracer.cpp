#include "patina/trace/tracer.h"

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include <cstring>
#include <memory>

#include "patina/core/error.h"
#include "patina/mesh/measures.h"
#include "patina/texturing/source_materials.h"

namespace patina {
namespace {

// Embree 4 moved the query's options behind the ray.
#if RTC_VERSION_MAJOR >= 4
void intersect_one(RTCScene scene, RTCRayHit& query) {
  rtcIntersect1(scene, &query);
}

void occlude_one(RTCScene scene, RTCRay& query) {
  rtcOccluded1(scene, &query);
}

RTCRayQueryFlags flags_for(Beam beam) {
  return beam == Beam::narrow ? RTC_RAY_QUERY_FLAG_COHERENT : RTC_RAY_QUERY_FLAG_INCOHERENT;
}

void intersect_packet(const int* valid, RTCScene scene, RTCRayHit16& query, Beam beam) {
  RTCIntersectArguments options;
  rtcInitIntersectArguments(&options);
  options.flags = flags_for(beam);
  rtcIntersect16(valid, scene, &query, &options);
}

void occlude_packet(const int* valid, RTCScene scene, RTCRay16& query, Beam beam) {
  RTCOccludedArguments options;
  rtcInitOccludedArguments(&options);
  options.flags = flags_for(beam);
  rtcOccluded16(valid, scene, &query, &options);
}
#else
RTCIntersectContext context_for(Beam beam) {
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  if (beam == Beam::narrow) context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
  return context;
}

void intersect_one(RTCScene scene, RTCRayHit& query) {
  RTCIntersectContext context = context_for(Beam::wide);
  rtcIntersect1(scene, &context, &query);
}

void occlude_one(RTCScene scene, RTCRay& query) {
  RTCIntersectContext context = context_for(Beam::wide);
  rtcOccluded1(scene, &context, &query);
}

void intersect_packet(const int* valid, RTCScene scene, RTCRayHit16& query, Beam beam) {
  RTCIntersectContext context = context_for(beam);
  rtcIntersect16(valid, scene, &context, &query);
}

void occlude_packet(const int* valid, RTCScene scene, RTCRay16& query, Beam beam) {
  RTCIntersectContext context = context_for(beam);
  rtcOccluded16(valid, scene, &context, &query);
}
#endif

constexpr unsigned all_geometry = ~0U;

RTCRay to_embree(const Ray& ray) {
  const auto& [o, d, reach] = ray;
  return {o.x, o.y, o.z, 0, d.x, d.y, d.z, 0, reach, all_geometry, 0, 0};
}

// Each lane's bit is looked up, since SSE2 can't shift lanes by different counts.
constexpr auto lane_bits = [] {
  std::array<std::uint32_t, packet_size> bits{};
  for (int lane = 0; lane < packet_size; ++lane) bits[lane] = 1U << lane;
  return bits;
}();

void to_embree(const RayPacket& rays, RTCRay16& query, int* valid) {
  const auto copy = [](const RayPacket::Column& from, float* to) { std::memcpy(to, from.data(), sizeof(from)); };
  copy(rays.origin[0], query.org_x);
  copy(rays.origin[1], query.org_y);
  copy(rays.origin[2], query.org_z);
  copy(rays.direction[0], query.dir_x);
  copy(rays.direction[1], query.dir_y);
  copy(rays.direction[2], query.dir_z);
  copy(rays.reach, query.tfar);
  for (int lane = 0; lane < packet_size; ++lane) {
    query.tnear[lane] = 0;
    query.time[lane] = 0;
    query.mask[lane] = all_geometry;
    query.flags[lane] = 0;
  }
  for (int lane = 0; lane < packet_size; ++lane) valid[lane] = -static_cast<int>(rays.reach[lane] >= 0);
}

void check_embree(RTCDevice device) {
  const RTCError error = rtcGetDeviceError(device);
  if (error == RTC_ERROR_OUT_OF_MEMORY) fail("there is not enough memory to trace this mesh; use fewer triangles");
  if (error != RTC_ERROR_NONE) fail("Embree can't trace this mesh (its error {})", static_cast<int>(error));
}

template <class Item>
void copy_buffer(RTCDevice device, RTCGeometry geometry, RTCBufferType type, RTCFormat format,
                 std::span<const Item> items) {
  void* buffer = rtcSetNewGeometryBuffer(geometry, type, 0, format, sizeof(Item), items.size());
  check_embree(device);
  std::uninitialized_copy(items.begin(), items.end(), static_cast<Item*>(buffer));
}

/// The holes that the source's materials cut in their triangles.
struct CutOuts {
  explicit CutOuts(const Mesh& whole) : mesh(whole), materials(whole, unheard) {}

  bool is_hole(std::uint32_t triangle, const V2f& weights) const {
    // A pane stops the rain however clear it is, so a blended material has a hole only where nothing is left of it.
    constexpr float clearest_pane = 0.05F;
    const AlphaMode mode = mesh.materials[mesh.parts[mesh.triangle_parts[triangle]].material].alpha_mode;
    return mode != AlphaMode::opaque &&
           materials.alpha(triangle, weights) < (mode == AlphaMode::mask ? 0.5F : clearest_pane);
  }

  const Mesh& mesh;
  Journal unheard;  ///< whatever shades the model warns of a texture that can't be read
  SourceMaterials materials;
};

void pass_through_holes(const RTCFilterFunctionNArguments* query) {
  const auto& is_hole = *static_cast<const HoleTest*>(query->geometryUserPtr);
  for (unsigned i = 0; i < query->N; ++i) {
    if (query->valid[i] == 0) continue;
    const V2f weights(RTCHitN_u(query->hit, query->N, i), RTCHitN_v(query->hit, query->N, i));
    if (is_hole(RTCHitN_primID(query->hit, query->N, i), weights)) query->valid[i] = 0;
  }
}

}  // namespace

struct Tracer::Embree {
  template <class Handle>
  using Owner = std::unique_ptr<std::remove_pointer_t<Handle>, void (*)(Handle)>;

  HoleTest is_hole;
  Owner<RTCDevice> device{rtcNewDevice(nullptr), rtcReleaseDevice};
  Owner<RTCScene> scene{nullptr, rtcReleaseScene};
};

float clearance_of(const Mesh& mesh) {
  constexpr float roundings = 32;
  const Imath::Box3f bounds = ageing_bounds(mesh);
  return roundings * std::numeric_limits<float>::epsilon() *
         std::max({0.0F, -bounds.min.x, -bounds.min.y, -bounds.min.z, bounds.max.x, bounds.max.y, bounds.max.z});
}

HoleTest cut_outs_of(const Mesh& mesh) {
  if (std::ranges::all_of(mesh.materials, [](const SourceMaterial& m) { return m.alpha_mode == AlphaMode::opaque; }))
    return {};
  const auto cut_outs = std::make_shared<const CutOuts>(mesh);
  // Textures are decoded here, since nothing may be thrown through Embree.
  for (std::uint32_t t = 0; t < mesh.triangles.size(); ++t) {
    if (t == 0 || mesh.triangle_parts[t] != mesh.triangle_parts[t - 1]) cut_outs->is_hole(t, V2f(0));
  }
  return [cut_outs](std::uint32_t triangle, const V2f& weights) { return cut_outs->is_hole(triangle, weights); };
}

Tracer::Tracer(const Mesh& mesh) : Tracer(mesh.positions, mesh.triangles, clearance_of(mesh), cut_outs_of(mesh)) {}

Tracer::Tracer(std::span<const V3f> positions, std::span<const Triangle> triangles, float clearance, HoleTest is_hole)
    : embree_(std::make_unique<Embree>()), clearance_(clearance) {
  RTCDevice device = embree_->device.get();
  check_embree(device);
  embree_->scene.reset(rtcNewScene(device));
  RTCScene scene = embree_->scene.get();
  rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST);

  const Embree::Owner<RTCGeometry> geometry(rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE), rtcReleaseGeometry);
  copy_buffer(device, geometry.get(), RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, positions);
  copy_buffer(device, geometry.get(), RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, triangles);
  if (is_hole) {
    embree_->is_hole = std::move(is_hole);
    rtcSetGeometryUserData(geometry.get(), &embree_->is_hole);
    rtcSetGeometryIntersectFilterFunction(geometry.get(), pass_through_holes);
    rtcSetGeometryOccludedFilterFunction(geometry.get(), pass_through_holes);
  }
  rtcCommitGeometry(geometry.get());
  rtcAttachGeometry(scene, geometry.get());
  rtcCommitScene(scene);
  check_embree(device);
}

Tracer::~Tracer() = default;

Hit Tracer::intersect(const Ray& ray) const {
  RTCRayHit query{to_embree(ray), {}};
  query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
  intersect_one(embree_->scene.get(), query);
  const RTCHit& hit = query.hit;
  if (hit.geomID == RTC_INVALID_GEOMETRY_ID) return {};
  return {hit.primID, query.ray.tfar, hit.u, hit.v, {hit.Ng_x, hit.Ng_y, hit.Ng_z}};
}

bool Tracer::occluded(const Ray& ray) const {
  RTCRay query = to_embree(ray);
  occlude_one(embree_->scene.get(), query);
  return query.tfar == -unlimited;
}

std::array<Hit, packet_size> Tracer::intersect(const RayPacket& rays, Beam beam) const {
  alignas(64) int valid[packet_size];
  RTCRayHit16 query;
  to_embree(rays, query.ray, valid);
  std::ranges::fill(query.hit.geomID, RTC_INVALID_GEOMETRY_ID);
  intersect_packet(valid, embree_->scene.get(), query, beam);

  std::array<Hit, packet_size> hits;
  const RTCHit16& hit = query.hit;
  for (int i = 0; i < packet_size; ++i) {
    if (hit.geomID[i] == RTC_INVALID_GEOMETRY_ID) continue;
    hits[i] = {hit.primID[i], query.ray.tfar[i], hit.u[i], hit.v[i], {hit.Ng_x[i], hit.Ng_y[i], hit.Ng_z[i]}};
  }
  return hits;
}

std::uint32_t Tracer::occluded(const RayPacket& rays, Beam beam) const {
  alignas(64) int valid[packet_size];
  RTCRay16 query;
  to_embree(rays, query, valid);
  occlude_packet(valid, embree_->scene.get(), query, beam);

  std::uint32_t blocked = 0;
  for (int lane = 0; lane < packet_size; ++lane) {
    blocked |= lane_bits[lane] & valid[lane] & -static_cast<int>(query.tfar[lane] < 0);
  }
  return blocked;
}

}  // namespace patina
