#include "patina/render/renderer.h"

#include "cryptomatte.h"
#include "denoise.h"
#include "integrator.h"
#include "passes.h"
#include "patina/core/memory.h"
#include "patina/core/random.h"
#include "skies.h"
#include "worn_view.h"

namespace patina {
namespace {

constexpr double standard_sun_orbit_degrees = -52;
/// From the model's front, which is 40 to 70 degrees left of the default views.
constexpr double panorama_light_orbit_degrees = -15;

RenderOptions settled(RenderOptions options) {
  options.check();
  LightOptions& light = options.light;
  if (light.backdrop == Backdrop::automatic) {
    light.backdrop = light.environment_file() || light.is_sky() ? Backdrop::environment : Backdrop::sweep;
  }
  return options;
}

/// An image that is also the backdrop keeps its own ground, unless it is given a colour.
std::optional<Floor> floor_for(const LightOptions& light) {
  if (light.environment_file() && light.backdrop == Backdrop::environment && !light.ground) return std::nullopt;
  return Floor{light.ground_colour(), light.backdrop == Backdrop::sweep};
}

std::optional<Sun> sun_for(const LightOptions& light, const Camera& camera, double north_degrees) {
  if (!light.is_sky()) return std::nullopt;
  const float orbit = light.sun_bearing_degrees
                          ? radians(180 - north_degrees - *light.sun_bearing_degrees) - camera.orbit()
                          : radians(standard_sun_orbit_degrees);
  return Sun{orbit, radians(light.sun_elevation_degrees.value_or(42)), radians(light.sun_size_degrees.value_or(3))};
}

/// A built-in environment is set up round the camera's first place, so that any view is well lit.
Environment environment_for(const RenderOptions& options, const Camera& camera, const std::optional<Sun>& sun,
                            Journal& journal) {
  const LightOptions& light = options.light;
  const float rotation = radians(light.rotation_degrees.value_or(0));
  if (const auto file = light.environment_file()) {
    Image map = read_image(*file, journal);
    if (map.width != 2 * map.height && map.pixel_count() > 256) {
      journal.warn(fmt::format("{}: it is {}x{}, and a latitude-longitude map is twice as wide as it is high",
                               file->string(), map.width, map.height));
    }
    const Environment panorama(std::move(map), !light.no_ground, floor_for(light));
    if (light.rotation_degrees || options.camera.position || options.camera.file) return panorama.turned_by(rotation);
    const double degrees = std::round(panorama_light_orbit_degrees - panorama.light_orbit() / radians(1));
    journal.notice(fmt::format("the panorama is turned to light the model's front, as by --env-rotation {}", degrees));
    return panorama.turned_by(radians(degrees));
  }
  return Environment(sun ? sky_map(*sun) : studio_map(), !light.no_ground, floor_for(light))
      .turned_by(camera.orbit() + rotation);
}

/// The same stacks with nothing on them.
ThicknessMap stripped(ThicknessMap map) {
  for (Layer& layer : map.layers) std::ranges::fill(layer.thickness_um, 0.0F);
  std::ranges::fill(map.loss_um, 0.0F);
  std::ranges::fill(map.polish, 0.0F);
  map.header.marks.clear();
  for (Stack& stack : map.header.stacks) stack.marks.clear();
  return map;
}

bool reflect_alike(const Palette& first, const Palette& second) {
  const auto fields = [](const Palette& palette) {
    const Translucency& base = palette.translucency;
    return std::tie(palette.lobes, palette.lobe_count, palette.is_metal, palette.base_roughness,
                    palette.least_roughness, palette.fresnel_excess, base.share, base.mean_free_path_m,
                    base.cosine_power);
  };
  return fields(first) == fields(second);
}

bool have_same_stacks(const ThicknessHeader& first, const ThicknessHeader& second) {
  return first.stacks == second.stacks && first.materials == second.materials && first.seed == second.seed &&
         first.rest_frames == second.rest_frames;
}

}  // namespace

struct Renderer::Parts {
  RenderOptions options;
  WithPasses passes;
  Journal& journal;
  CameraRig rig;
  std::optional<Sun> sun;
  Environment environment;
  Evaluator evaluator;
  ShapeModel shape_model;
  SiteGroups groups;
  TracedMesh model;
  SetPieces set;

  Parts(const Mesh& mesh, const SurfaceMap& surface, const RenderOptions& wanted, WithPasses with, Journal& log)
      : options(settled(wanted)),
        passes(with),
        journal(log),
        rig(mesh, options.camera, options.size, options.light.is_sky(), journal),
        sun(sun_for(options.light, rig.at(options.camera.first_frame), surface.header.north_degrees)),
        environment(environment_for(options, rig.at(options.camera.first_frame), sun, journal)),
        evaluator(surface, mesh, journal),
        shape_model(surface, mesh, evaluator),
        groups(surface, rig.size()),
        model(mesh, evaluator, groups),
        set(mesh, options.light, model.tracer().clearance()) {
    if (options.camera.shutter_frames > 0 && !rig.moves()) {
      journal.warn("--shutter does nothing, since nothing moves; add --turntable, or an animated --camera");
    }
  }

  /// The shutter is open about the frame's own time.
  std::vector<ShutterStep> moments(int frame) const {
    constexpr int steps = 16;
    std::vector<ShutterStep> all;
    for (int step = 0; step <= steps && options.camera.shutter_frames > 0; ++step) {
      const double time = frame + options.camera.shutter_frames * (static_cast<double>(step) / steps - 0.5);
      all.push_back(
          {camera_move(rig.at(frame), rig.at(time)), std::remainder(rig.turn(time) - rig.turn(frame), 2 * pi)});
    }
    return all;
  }

  Shot shot(int frame, const TracedMesh& seen) const {
    const Camera camera = rig.at(frame, &model.tracer());
    const auto seed = static_cast<std::uint32_t>(options.noise_seed);
    Shot view{seen,    set,
              options, rig.size(),
              camera,  environment.turned_by(rig.turn(frame)),
              sun,     camera,
              seed,    passes == WithPasses::yes};
    if (!rig.moves()) return view;
    view.next_camera = rig.at(frame + 1);
    // The same noise in each frame would look like dirt on the lens. A turntable still loops exactly.
    const std::optional<int> period = options.camera.turntable_frames;
    const int elapsed = frame - options.camera.first_frame;
    view.noise_seed = random_bits(seed, period ? (elapsed % *period + *period) % *period : elapsed);
    view.moments = moments(frame);
    return view;
  }

  bool needs_passes() const { return passes == WithPasses::yes || options.film.denoise; }

  /// How many pictures of this map may be held at once. Throws if not even one fits.
  int pictures_that_fit(const ThicknessMap& thickness) const {
    constexpr double budget_bytes = 2e9;
    const double channels = 4 + (needs_passes() ? 16 + static_cast<double>(thickness.layers.size()) : 0);
    const double bytes = sizeof(float) * channels * rig.size().width * rig.size().height;
    constexpr double patch_bytes = 40;  // for a model that fills half the picture
    const double matte_bytes = passes == WithPasses::yes ? 2 * 2 * MatteMaker::rank_images * sizeof(V4f) : 0;
    const double map_bytes = Evaluator::bytes_per_site * static_cast<double>(thickness.loss_um.size());
    require_memory(map_bytes + 2 * bytes + (patch_bytes + matte_bytes) * rig.size().width * rig.size().height,
                   "the picture", "lower --size");
    return static_cast<int>(std::clamp<double>(budget_bytes / bytes, 1, batch_size));
  }

  std::optional<Passes> passes_of(const Shot& view, const SurfaceShader& shader, const ShadingCache& shading,
                                  const ThicknessMap& thickness) const {
    if (!needs_passes()) return std::nullopt;
    return trace_passes(view, shader, shading, thickness);
  }

  Picture finished(Exposure::Frame light, std::optional<Passes> traced, std::vector<Cryptomatte> mattes) const {
    if (options.film.denoise && traced) denoise(light.colour, *traced);
    if (passes == WithPasses::no || !traced) return {std::move(light.colour), std::nullopt};
    if (options.film.denoise) denoise(light.specular, *traced);
    for (std::size_t i = 0; i < light.specular.values.size(); ++i) {
      float& specular = light.specular.values[i];
      specular = std::min(std::max(specular, 0.0F), light.colour.values[i / 3 * 4 + i % 3]);
    }
    traced->specular = std::move(light.specular);
    traced->shadow = std::move(light.shadow);
    traced->mattes = std::move(mattes);
    return {std::move(light.colour), std::move(traced)};
  }

  /// Of one frame, from paths of its own. A frame's film grid is as fine as that of frames that share theirs.
  Picture alone(const ThicknessMap& thickness, const WornShape& shape, std::optional<WornMesh> facets, int frame,
                PictureUse use, const Progress& progress) const {
    std::optional<TracedMesh> worn;
    if (facets || shape.has_holes()) worn.emplace(model, shape, std::move(facets));
    const Shot view = shot(frame, worn ? *worn : model);
    constexpr int most_doubled_pixels = 1'100'000;
    const FilmGrid grid(view,
                        use == PictureUse::still && view.size.width * view.size.height <= most_doubled_pixels ? 2 : 1);
    const ShadingCache shading(shape, groups, grid);
    Exposure exposure = integrate_alone(view, shading, use, progress);
    return finished(std::move(exposure.frames[0]), passes_of(view, shape.shader(), shading, thickness),
                    std::move(exposure.mattes));
  }

  Picture still(const ThicknessMap& thickness, int frame, const Progress& progress) const {
    pictures_that_fit(thickness);
    const SurfaceShader shader(evaluator, thickness);
    const WornShape shape(shape_model, shader, thickness);
    return alone(thickness, shape, WornView(shot(frame, model)).facets(shape), frame, PictureUse::still, progress);
  }
};

Renderer::Renderer(const Mesh& mesh, const SurfaceMap& surface, const RenderOptions& options, WithPasses passes,
                   Journal& journal)
    : parts_(std::make_unique<Parts>(mesh, surface, options, passes, journal)) {}

Renderer::~Renderer() = default;

Picture Renderer::still(const ThicknessMap& thickness, std::optional<int> frame) const {
  return parts_->still(thickness, frame.value_or(parts_->options.camera.first_frame),
                       [&](double share) { parts_->journal.progress("Rendering", share); });
}

void Renderer::sequence(std::span<const int> frames, const std::function<ThicknessMap(int frame)>& thickness_of,
                        const std::function<void(int frame, Picture picture)>& take, SequenceKind kind) const {
  const Parts& parts = *parts_;
  const auto progress_of = [&](std::size_t first, std::size_t count) -> Progress {
    return [&, first, count](double share) {
      parts.journal.progress("Rendering", (first + share * count) / static_cast<double>(frames.size()));
    };
  };
  // Layers dim glass and whatever glows, so paths that meet those can't be shared.
  const auto transmits = [](const SourceMaterial& material) { return material.transmission > 0; };
  if (frames.empty()) return;
  const int first_frame = parts.options.camera.first_frame;
  if (parts.rig.moves() || parts.rig.pulls_focus() || parts.model.glows() ||
      std::ranges::any_of(parts.model.mesh().materials, transmits)) {
    for (std::size_t i = 0; i < frames.size(); ++i) {
      const int time = kind == SequenceKind::variations ? first_frame : frames[i];
      take(frames[i], parts.still(thickness_of(frames[i]), time, progress_of(i, 1)));
    }
    return;
  }

  const Shot shot = parts.shot(first_frame, parts.model);
  const FilmGrid grid(shot, 1);
  WornView worn_view(shot);
  // The frames that wait in the batch all share the paths of the map with this header.
  ThicknessHeader header;
  std::optional<ShadingCache> bare;
  std::optional<FrameBatch> batch;
  std::vector<std::optional<Passes>> waiting;
  const auto flush_before = [&](std::size_t end) {
    if (waiting.empty() || !bare || !batch) return;
    const std::size_t first = end - waiting.size();
    Exposure exposure =
        integrate_frames(shot, *bare, *batch, static_cast<int>(waiting.size()), progress_of(first, waiting.size()));
    for (std::size_t i = 0; i < waiting.size(); ++i) {
      take(frames[first + i], parts.finished(std::move(exposure.frames[i]), std::move(waiting[i]), exposure.mattes));
    }
    waiting.clear();
  };
  for (std::size_t i = 0; i < frames.size(); ++i) {
    const ThicknessMap thickness = thickness_of(frames[i]);
    const SurfaceShader shader(parts.evaluator, thickness);
    const WornShape shape(parts.shape_model, shader, thickness);
    std::optional<WornMesh> facets = worn_view.facets(shape);
    if (facets || shape.has_holes()) {
      flush_before(i);
      parts.pictures_that_fit(thickness);
      take(frames[i],
           parts.alone(thickness, shape, std::move(facets), first_frame, PictureUse::frame, progress_of(i, 1)));
      continue;
    }
    const bool can_share =
        bare && batch &&
        (kind == SequenceKind::variations ? std::ranges::equal(bare->palettes, shader.palettes(), reflect_alike)
                                          : have_same_stacks(header, thickness.header));
    if (!can_share) {
      flush_before(i);
      header = thickness.header;
      const ThicknessMap nothing = stripped(thickness);
      const SurfaceShader bare_shader(parts.evaluator, nothing);
      bare.emplace(WornShape(parts.shape_model, bare_shader, nothing), parts.groups, grid);
      batch.emplace(bare->entries.size(),
                    std::min(frames.size() > 1 ? batch_size : 1, parts.pictures_that_fit(thickness)));
    }
    const ShadingCache shading(shape, parts.groups, grid);
    batch->store(static_cast<int>(waiting.size()), shading, *bare);
    waiting.push_back(parts.passes_of(shot, shader, shading, thickness));
    if (static_cast<int>(waiting.size()) == batch->capacity()) flush_before(i + 1);
  }
  flush_before(frames.size());
}

}  // namespace patina
