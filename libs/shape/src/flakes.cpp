// Places for flakes are scattered once and for all. A flake lifts at one as the edge of a wound comes near, curls
// further, and shrinks to nothing as the edge passes. So it changes smoothly with age, whatever made the wound.
#include "patina/core/parallel.h"
#include "patina/core/random.h"
#include "patina/mesh/triangle_plane.h"
#include "patina/shape/worn_mesh.h"
#include "shape_state.h"

namespace patina {
namespace {

/// Artistic: a flake's usual length in its material's lips, and the least lip that makes any.
constexpr float flake_lips = 85;
constexpr float least_flaking_lip_um = 50;
/// Flakes come into view as their usual length goes from one to the other of these, in pixels.
constexpr float hidden_flake_pixels = 20;
constexpr float shown_flake_pixels = 28;

constexpr int flake_rows = 4;
constexpr int flake_columns = 3;
constexpr std::size_t flake_triangles = 2 * (flake_rows - 1) * (flake_columns - 1);
constexpr int ring_size = 6;

/// A layer of a part that can flake.
struct FlakingCoat {
  std::size_t layer;
  float length_m;                             ///< in model space
  std::vector<std::span<const float>> doses;  ///< of the marks that give it edges
};

struct Flake {
  SurfacePatch patch;  ///< at its middle; the footprint is its length
  std::size_t layer;
  std::uint32_t key;
  float lift;      ///< from 0, where it is not there, to 1
  V3f heading{0};  ///< from its hinge to its free edge
  float height_m = 0;
};

std::vector<FlakingCoat> flaking_coats(const WornShape::State& state, std::size_t part,
                                       const std::map<std::string, float>& lips_um) {
  const ThicknessMap& map = state.map;
  const Stack& stack = map.header.stacks[state.model.owners[part]];
  std::vector<FlakingCoat> coats;
  // An exemplar has wounds of its own, in place of those of the layers that it stands for.
  const std::size_t hidden = std::min(stack.exemplar.layer_count, stack.layers.size());
  for (const std::string& name : std::span(stack.layers).subspan(hidden)) {
    const Layer& layer = *map.find_layer(name);
    const float lip_um = lips_um.at(layer.material);
    if (lip_um < least_flaking_lip_um || state.model.mesh.parts[part].occluder) continue;
    FlakingCoat coat{static_cast<std::size_t>(&layer - map.layers.data()),
                     flake_lips * lip_um * state.shader.metres_per_um(part),
                     {}};
    for (const MarkFamily& family : map.header.marks) {
      if (std::ranges::count(stack.marks, family.name) > 0 &&
          std::ranges::count(family.zones, name, &MarkZone::layer) > 0)
        coat.doses.emplace_back(map.state.at(family.dose_channel()));
    }
    if (!coat.doses.empty()) coats.push_back(std::move(coat));
  }
  return coats;
}

class FlakeFinder {
 public:
  FlakeFinder(const WornShape& shape, const ViewDetail& detail)
      : state_(shape.state()), mesh_(state_.model.mesh), detail_(detail) {}

  /// Adds the places in a facet, by halves, so that what is out of view costs nothing.
  void scatter(const Facet& facet, const FlakingCoat& coat, std::uint32_t key, std::vector<Flake>& places) const {
    std::array<V3f, 3> at;
    for (int k = 0; k < 3; ++k) at[k] = interpolate(mesh_.positions, mesh_.triangles[facet.triangle], facet.corners[k]);
    int side = 0;
    const auto length_of = [&](int k) { return (at[k] - at[(k + 1) % 3]).length(); };
    for (int k = 1; k < 3; ++k) side = length_of(k) > length_of(side) ? k : side;
    const float pixel_m = detail_.pixel_m((at[0] + at[1] + at[2]) / 3, length_of(side));
    if (!(coat.length_m > hidden_flake_pixels * pixel_m)) return;
    const float expected = (at[1] - at[0]).cross(at[2] - at[0]).length() / 2 / square(coat.length_m);
    if (expected > 1) {
      for (const int end : {side, (side + 1) % 3}) {
        Facet half = facet;
        half.corners[end] = (facet.corners[side] + facet.corners[(side + 1) % 3]) / 2;
        scatter(half, coat, random_bits(key, end), places);
      }
      return;
    }
    if (random_unit(key, 3) >= expected) return;
    V2f within(random_unit(key, 4), random_unit(key, 5));
    if (within.x + within.y > 1) within = V2f(1) - within;
    const float length_m = coat.length_m * std::exp2(2 * square(random_unit(key, 6)) - 1);
    const SurfacePatch patch{facet.triangle, facet.weights(within), length_m};
    const Site site = state_.sites_at(patch.triangle, patch.weights).sites[0];
    const auto has_edges = [&](std::span<const float> doses) { return doses[site] > 1e-4F; };
    const float shown = smoothstep(hidden_flake_pixels, shown_flake_pixels, coat.length_m / pixel_m);
    if (shown > 0 && site != no_site && std::ranges::any_of(coat.doses, has_edges))
      places.push_back({patch, coat.layer, key, shown});
  }

  /// Keeps the places that lie on the coat and beside a wound.
  void lift(std::vector<Flake>& places) const {
    std::vector<SurfacePatch> patches;
    patches.reserve(places.size());
    for (const Flake& flake : places)
      patches.push_back({flake.patch.triangle, flake.patch.weights, 1.5F * flake.patch.footprint_m});
    shade(patches);
    for (std::size_t i = 0; i < places.size(); ++i) {
      const float cover = cover_of(i, places[i]);
      places[i].lift *= smoothstep(0.2F, 0.35F, cover) * smoothstep(0.999F, 0.97F, cover);
    }
    std::erase_if(places, [](const Flake& flake) { return flake.lift == 0; });

    patches.clear();
    for (const Flake& flake : places) {
      const auto& [triangle, weights, length_m] = flake.patch;
      const TrianglePlane plane(mesh_, triangle);
      patches.push_back({triangle, weights, 0.4F * length_m});
      for (int k = 0; k < ring_size; ++k)
        patches.push_back(
            {triangle, weights + plane.short_step(ring_point(plane, k) * (0.7F * length_m)), 0.5F * length_m});
    }
    shade(patches);
    for (std::size_t i = 0; i < places.size(); ++i) {
      Flake& flake = places[i];
      const std::size_t middle = i * (ring_size + 1);
      const TrianglePlane plane(mesh_, flake.patch.triangle);
      V3f to_wound(0);
      for (int k = 0; k < ring_size; ++k) to_wound -= ring_point(plane, k) * cover_of(middle + 1 + k, flake);
      flake.heading = to_wound.normalized();
      flake.lift *= smoothstep(0.5F, 1.4F, to_wound.length()) * smoothstep(0.45F, 0.85F, cover_of(middle, flake));
      flake.height_m =
          shades_[middle].height_um * state_.shader.metres_per_um(mesh_.triangle_parts[flake.patch.triangle]);
    }
    std::erase_if(places, [](const Flake& flake) { return !(flake.lift > 0.02F); });
  }

 private:
  static V3f ring_point(const TrianglePlane& plane, int k) {
    const float angle = 2 * pi * static_cast<float>(k) / ring_size;
    return Frame(plane.normal).to_world({std::cos(angle), std::sin(angle), 0});
  }

  void shade(std::span<const SurfacePatch> patches) const {
    shades_.resize(patches.size());
    masks_.resize(patches.size() * state_.map.layers.size());
    if (!patches.empty()) state_.shader.shade(patches, shades_, masks_);
  }

  float cover_of(std::size_t patch, const Flake& flake) const {
    return masks_[patch * state_.map.layers.size() + flake.layer];
  }

  const WornShape::State& state_;
  const Mesh& mesh_;
  const ViewDetail& detail_;
  mutable std::vector<PatchShade> shades_;
  mutable std::vector<float> masks_;
};

/// A ragged strip, hinged on the coat and bent along a spiral. It looks like the coat just behind it.
void add_flake(const WornShape& shape, const Flake& flake, float strength, WornMesh& made) {
  const Mesh& mesh = shape.state().model.mesh;
  const auto& [triangle, weights, full_length_m] = flake.patch;
  const TrianglePlane plane(mesh, triangle);
  const V3f up = plane.normal;
  const V3f side = up.cross(flake.heading);
  const auto draw = [&](int number) { return random_unit(flake.key, 7, number); };
  const float length_m = full_length_m * std::sqrt(flake.lift);
  const float width_m = length_m * mix(0.8F, 1.6F, draw(0));
  const float curl = flake.lift * mix(0.5F, 2.2F, square(draw(1)));
  const V3f middle = interpolate(mesh.positions, mesh.triangles[triangle], weights) +
                     (up * flake.height_m + shape.rounding(flake.patch, up).shift) * strength;

  const std::uint32_t first = made.positions.size();
  std::vector<V2f> looks;
  for (int column = 0; column < flake_columns; ++column) {
    const float across = static_cast<float>(column) / (flake_columns - 1) - 0.5F;
    const float step_m = length_m / (flake_rows - 1) * mix(0.55F, 1.2F, draw(2 + column));
    const float own_curl = curl * (1 + across * (2 * draw(5) - 1));
    V3f spine = flake.heading * (-0.45F * length_m);
    for (int row = 0; row < flake_rows; ++row) {
      const float along = static_cast<float>(row) / (flake_rows - 1);
      const V3f aside =
          side * (across * width_m * (1 - 0.5F * along * along) * mix(0.7F, 1.2F, draw(8 + 4 * column + row)));
      const float angle = own_curl * along * (0.4F + 0.6F * along);
      if (row > 0) spine += (flake.heading * std::cos(0.75F * angle) + up * std::sin(0.75F * angle)) * step_m;
      const V3f normal = up * std::cos(angle) - flake.heading * std::sin(angle);
      made.positions.push_back(middle + spine + aside);
      made.normals.emplace_back(normal.x, normal.y, normal.z, 1);
      looks.push_back(weights + plane.short_step((aside + flake.heading * ((along - 1) * length_m)) * 0.4F));
    }
  }
  for (std::uint32_t column = 0; column + 1 < flake_columns; ++column) {
    for (std::uint32_t a = column * flake_rows; a + 1 < (column + 1) * flake_rows; ++a) {
      for (const Triangle& own : {Triangle{a, a + 1, a + flake_rows + 1}, {a, a + flake_rows + 1, a + flake_rows}}) {
        made.triangles.push_back({first + own[0], first + own[1], first + own[2]});
        made.facets.push_back({triangle, {looks[own[0]], looks[own[1]], looks[own[2]]}});
      }
    }
  }
}

}  // namespace

WornMesh flakes_of(const WornShape& shape, const ViewDetail& detail, std::size_t most_triangles, float strength) {
  const WornShape::State& state = shape.state();
  const Mesh& mesh = state.model.mesh;
  std::map<std::string, float> lips_um;
  for (const Layer& layer : state.map.layers)
    lips_um[layer.material] = parse_material(layer.material, state.map.header.materials.at(layer.material)).lip_um;
  std::vector<std::vector<FlakingCoat>> coats(mesh.parts.size());
  for (std::size_t part = 0; part < coats.size(); ++part) coats[part] = flaking_coats(state, part, lips_um);
  if (std::ranges::all_of(coats, &std::vector<FlakingCoat>::empty)) return {};

  constexpr std::size_t block = 64;
  std::vector<std::vector<Flake>> found((mesh.triangles.size() + block - 1) / block);
  parallel_blocks(mesh.triangles.size(), block, [&](std::size_t begin, std::size_t end) {
    const FlakeFinder finder(shape, detail);
    for (std::uint32_t t = begin; t < end; ++t) {
      for (const FlakingCoat& coat : coats[mesh.triangle_parts[t]])
        finder.scatter({t}, coat, random_bits(name_key("flakes"), state.map.header.seed, t, coat.layer),
                       found[begin / block]);
    }
    finder.lift(found[begin / block]);
  });
  std::vector<Flake> flakes;
  for (const std::vector<Flake>& some : found) flakes.insert(flakes.end(), some.begin(), some.end());
  std::erase_if(flakes, [&](const Flake& flake) {
    return shape.is_hole(flake.patch.triangle, flake.patch.weights) || state.stump_at(flake.patch);
  });
  if (const std::size_t most = most_triangles / flake_triangles; flakes.size() > most) {
    std::ranges::stable_sort(flakes, {}, [](const Flake& flake) { return -flake.lift * flake.patch.footprint_m; });
    flakes.erase(flakes.begin() + static_cast<std::ptrdiff_t>(most), flakes.end());
  }
  WornMesh made;
  for (const Flake& flake : flakes) add_flake(shape, flake, strength, made);
  return made;
}

}  // namespace patina
