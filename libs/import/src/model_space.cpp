#include "model_space.h"

#include "assembly.h"
#include "patina/core/error.h"
#include "patina/core/real_size.h"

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

/// Three figures, but never an exponent for a large size.
std::string metres_text(double metres) {
  return metres >= 100 ? fmt::format("{:.0f}", metres) : fmt::format("{:.3g}", metres);
}

constexpr double millimetre = 0.001;

bool is_believed(double across_m) {
  return detail_scale_of(across_m, SizeSource::unitless_file) == 1;
}

/// Of a file that doesn't say: metres, unless only millimetres give a size that is believed.
double guess_unit(const V3d& extent) {
  const double across = std::max({extent.x, extent.y, extent.z});
  return !is_believed(across) && is_believed(across * millimetre) ? millimetre : 1;
}

/// Files lie about their units, so outside a plausible range the marks are sized as on a model 2 m across.
double choose_detail_scale(const SourceFile& source, const ImportOptions& options, const V3d& size, double unit,
                           Journal& journal) {
  const SizeSource origin = options.scale || options.model_height ? SizeSource::user
                            : source.stated_metres_per_unit       ? SizeSource::file
                                                                  : SizeSource::unitless_file;
  // Centimetres are FBX's default, and many files that say so hold metres.
  const bool may_hold_metres =
      std::abs(source.stated_metres_per_unit.value_or(1) - 0.01) < 1e-6 && size.length() < doubtful_size_m;
  const double across = std::max({size.x, size.y, size.z});
  const bool is_guessed = origin == SizeSource::unitless_file;
  const char* mend = may_hold_metres                    ? "if its centimetres are really metres, add --scale 100"
                     : is_guessed && unit == millimetre ? "if they are metres, add --scale 1"
                     : is_guessed && is_believed(across * millimetre) ? "if they are millimetres, add --scale 0.001"
                                                                      : "--model-height corrects it";
  const char* basis = !is_guessed          ? "as the file says"
                      : unit == millimetre ? "taking its units as millimetres"
                                           : "taking its units as metres";
  const std::string said = origin == SizeSource::user ? "as asked" : fmt::format("{}; {}", basis, mend);
  journal.notice(
      fmt::format("size {} x {} x {} m, {}", metres_text(size.x), metres_text(size.y), metres_text(size.z), said));
  const double scale = detail_scale_of(across, origin);
  if (scale != 1) {
    journal.warn(fmt::format("{}: a size of {} m is doubtful, so it ages as a model {} m across; {}",
                             source.path.string(), metres_text(across), metres_text(across * scale),
                             may_hold_metres ? mend : "give --model-height, or --scale 1 if it is right"));
  }
  return scale;
}

}  // namespace

Imath::M44d source_to_declared(const SourceFile& source) {
  return upright_turn(source.stated_up.value_or(UpAxis::y)) *
         Imath::M44d().setScale(source.stated_metres_per_unit.value_or(1));
}

void choose_model_space(const SourceFile& source, const std::vector<Placement>& ageing, const ImportOptions& options,
                        Mesh& mesh, Journal& journal) {
  const std::string name = source.path.string();
  const bool is_up_given = options.up != UpAxis::automatic;
  const UpAxis up = is_up_given ? options.up : source.stated_up.value_or(UpAxis::y);
  Imath::M44d matrix = upright_turn(up);
  const Imath::Box3d bounds = face_bounds(source.scene, ageing, matrix);
  const V3d extent = bounds.size();
  if (extent == V3d(0)) fail("{}: no face has an area and finite corners; export it again", name);
  if (options.model_height && extent.y <= 1e-6 * extent.length()) {
    fail("{}: the model is flat, so --model-height can't size it; use --scale, or check --up", name);
  }

  const double unit = source.stated_metres_per_unit.value_or(options.scale ? 1 : guess_unit(extent));
  const double scale =
      options.model_height ? options.model_height->metres / extent.y : unit * options.scale.value_or(1);
  const V3d size = extent * scale;
  if (!(size.length() >= least_size_m && size.length() <= greatest_size_m)) {
    fail("{}: the model would be {:.3g} m across, and the limits are {:g} and {:g} m; use --scale or --model-height",
         name, size.length(), least_size_m, greatest_size_m);
  }
  matrix *= Imath::M44d().setScale(scale);

  mesh.detail_scale = choose_detail_scale(source, options, size, unit, journal);
  constexpr std::array<const char*, 7> axis_names{"", "+X", "+Y", "+Z", "-X", "-Y", "-Z"};
  journal.notice(fmt::format("up is {}, {}", axis_names[static_cast<std::size_t>(up)],
                             is_up_given        ? "as asked"
                             : source.stated_up ? "as the file says"
                                                : "since the file doesn't say; --up corrects it"));

  const V3d centre = bounds.center() * scale;
  if (centre.length() > far_diagonals * size.length()) {
    matrix *= Imath::M44d().setTranslation(-centre);
    journal.notice(fmt::format("recentred: the model stood {} m from the origin", metres_text(centre.length())));
  }
  mesh.source_to_model = matrix;
  mesh.declared_to_source = source_to_declared(source).inverse();
}

}  // namespace patina
