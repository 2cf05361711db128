#include "model_space.h"

#include <Imath/ImathBox.h>

namespace patina {
namespace {

// A model this many of its own diagonals from the origin has lost four of a float's bits.
constexpr double far_diagonals = 16;
constexpr double doubtful_size_m = 0.05;
constexpr double least_size_m = 1e-6;
constexpr double greatest_size_m = 1e7;

/// The quarter or half turn that takes `up` to +Y.
Imath::M44d upright_turn(UpAxis up) {
  const double sign = up >= UpAxis::minus_x ? -1 : 1;
  if (up == UpAxis::x || up == UpAxis::minus_x) return {0, sign, 0, 0, -sign, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
  if (up == UpAxis::z || up == UpAxis::minus_z) return {1, 0, 0, 0, 0, 0, -sign, 0, 0, sign, 0, 0, 0, 0, 0, 1};
  return {1, 0, 0, 0, 0, sign, 0, 0, 0, 0, sign, 0, 0, 0, 0, 1};
}

Imath::Box3d face_bounds(const std::vector<Placement>& placements, const Imath::M44d& turn) {
  Imath::Box3d bounds;
  for (const Placement& placement : placements) {
    const Imath::M44d matrix = placement.to_source * turn;
    for (const aiFace& face : std::span(placement.mesh->mFaces, placement.mesh->mNumFaces)) {
      for (const unsigned index : std::span(face.mIndices, face.mNumIndices < 3 ? 0 : face.mNumIndices)) {
        const aiVector3D& vertex = placement.mesh->mVertices[index];
        const V3d point = V3d(vertex.x, vertex.y, vertex.z) * matrix;
        if (std::isfinite(point.length2())) bounds.extendBy(point);
      }
    }
  }
  return bounds;
}

/// Three figures, but never an exponent for a large size.
std::string metres_text(double metres) {
  return metres >= 100 ? fmt::format("{:.0f}", metres) : fmt::format("{:.3g}", metres);
}

const char* size_origin(std::optional<double> metres_per_unit, const V3d& size) {
  if (!metres_per_unit) return "taking its units as metres; --model-height corrects it";
  // Centimetres are FBX's default, and many files that say so hold metres.
  const bool is_doubtful = std::abs(*metres_per_unit - 0.01) < 1e-6 && size.length() < doubtful_size_m;
  return is_doubtful ? "as the file says; if its centimetres are really metres, add --scale 100"
                     : "as the file says; --model-height corrects it";
}

}  // namespace

Imath::M44d choose_model_space(const SourceFile& source, const std::vector<Placement>& ageing,
                               const ImportOptions& options, Journal& journal) {
  const std::string name = source.path().string();
  const bool is_up_given = options.up != UpAxis::automatic;
  const UpAxis up = is_up_given ? options.up : source.stated_up().value_or(UpAxis::y);
  Imath::M44d matrix = upright_turn(up);
  const Imath::Box3d bounds = face_bounds(ageing, matrix);
  const V3d extent = bounds.size();
  if (extent == V3d(0)) fail("{}: no face has an area and finite corners; export it again", name);
  if (options.model_height && extent.y <= 1e-6 * extent.length()) {
    fail("{}: the model is flat, so --model-height can't size it; use --scale, or check --up", name);
  }

  const double scale = options.model_height ? options.model_height->metres / extent.y
                                            : source.stated_metres_per_unit().value_or(1) * options.scale.value_or(1);
  const V3d size = extent * scale;
  if (!(size.length() >= least_size_m && size.length() <= greatest_size_m)) {
    fail("{}: the model would be {:.3g} m across, and the limits are {:g} and {:g} m; use --scale or --model-height",
         name, size.length(), least_size_m, greatest_size_m);
  }
  matrix *= Imath::M44d().setScale(scale);

  const bool is_size_given = options.scale || options.model_height;
  journal.notice(fmt::format("size {} x {} x {} m, {}", metres_text(size.x), metres_text(size.y), metres_text(size.z),
                             is_size_given ? "as asked" : size_origin(source.stated_metres_per_unit(), size)));
  constexpr std::array<const char*, 7> axis_names{"", "+X", "+Y", "+Z", "-X", "-Y", "-Z"};
  journal.notice(fmt::format("up is {}, {}", axis_names[static_cast<std::size_t>(up)],
                             is_up_given          ? "as asked"
                             : source.stated_up() ? "as the file says"
                                                  : "since the file doesn't say; --up corrects it"));

  const V3d centre = bounds.center() * scale;
  if (centre.length() > far_diagonals * size.length()) {
    matrix *= Imath::M44d().setTranslation(-centre);
    journal.notice(fmt::format("recentred: the model stood {} m from the origin", metres_text(centre.length())));
  }
  return matrix;
}

}  // namespace patina
