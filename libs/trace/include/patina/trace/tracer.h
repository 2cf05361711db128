#pragma once

#include <functional>
#include <limits>
#include <memory>
#include <span>

#include "patina/mesh/mesh.h"

namespace patina {

inline constexpr float unlimited = std::numeric_limits<float>::infinity();
inline constexpr std::uint32_t no_triangle = ~std::uint32_t{0};

/// Distances are in lengths of `direction`.
struct Ray {
  V3f origin;
  V3f direction;
  float reach = unlimited;
};

/// The point (1 - u - v) a + u b + v c of the triangle (a, b, c).
struct Hit {
  std::uint32_t triangle = no_triangle;
  float distance = 0;
  float u = 0;
  float v = 0;
  V3f normal{0};  ///< geometric, not unit, and outward whichever side was hit

  explicit operator bool() const { return triangle != no_triangle; }
};

inline constexpr int packet_size = 16;

/// Rays that are traced together, which is quicker if they are alike. A lane with a negative reach is idle.
struct alignas(64) RayPacket {
  using Column = std::array<float, packet_size>;
  std::array<Column, 3> origin{};
  std::array<Column, 3> direction{};
  Column reach{};

  void set(int lane, const Ray& ray) {
    for (int axis = 0; axis < 3; ++axis) {
      origin[axis][lane] = ray.origin[axis];
      direction[axis][lane] = ray.direction[axis];
    }
    reach[lane] = ray.reach;
  }
};

/// A narrow beam's rays are nearly parallel, and start close together. Saying so makes them quicker, and others slower.
enum class Beam { wide, narrow };

/// Whether rays pass through a point of a triangle. It is called on any thread, and must not throw.
using HoleTest = std::function<bool(std::uint32_t triangle, const V2f& weights)>;

/// The holes that the mesh's materials cut. It is empty if they are all opaque; else the mesh must outlive it.
HoleTest cut_outs_of(const Mesh& mesh);

/// Well above the rounding of the mesh's coordinates. A vast ground among its occluders doesn't coarsen it.
float clearance_of(const Mesh& mesh);

/// Ray queries on triangles, from both sides and watertight. Queries may run on any thread.
class Tracer {
 public:
  /// With the mesh's cut-outs.
  explicit Tracer(const Mesh& mesh);
  /// `is_hole` may be empty.
  Tracer(std::span<const V3f> positions, std::span<const Triangle> triangles, float clearance, HoleTest is_hole);
  ~Tracer();
  Tracer(const Tracer&) = delete;
  Tracer& operator=(const Tracer&) = delete;

  Hit intersect(const Ray& ray) const;
  bool occluded(const Ray& ray) const;

  std::array<Hit, packet_size> intersect(const RayPacket& rays, Beam beam = Beam::wide) const;
  /// Bit i is set if lane i is blocked.
  std::uint32_t occluded(const RayPacket& rays, Beam beam = Beam::wide) const;

  /// Where a ray should start so as not to hit the surface that it leaves. `side` is the unit geometric normal, turned
  /// to the side that the ray goes to.
  V3f lift(const V3f& point, const V3f& side) const { return point + side * clearance_; }
  /// How far `lift` moves a point.
  float clearance() const { return clearance_; }

 private:
  struct Embree;
  std::unique_ptr<Embree> embree_;
  float clearance_ = 0;
};

}  // namespace patina
