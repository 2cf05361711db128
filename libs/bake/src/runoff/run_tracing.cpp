#include "runoff/run_tracing.h"

#include "patina/core/joined.h"
#include "patina/core/parallel.h"
#include "patina/core/random.h"
#include "patina/patterns/runs.h"

namespace patina {
namespace {

constexpr int most_run_points = 96;

bool holds_runs(const Foothold& hold) {
  return run_steepness(hold.normal.y) > 0 && -hold.normal.y < water_grip;
}

/// Anywhere across its node; and right at the lip above that, if its water has just come over one.
Foothold start_of(const Terrain& terrain, const RunSource& source) {
  Foothold hold = terrain.catchment.patches[source.node].hold;
  const auto try_step = [&](const V3f& heading, float cubes) {
    if (heading == V3f(0)) return false;
    const Crawler::Step step = terrain.crawler.step(hold, heading, cubes * terrain.cube_m);
    const bool is_on_face =
        step.next && step.length == cubes * terrain.cube_m && step.next->part == hold.part && holds_runs(*step.next);
    if (is_on_face) hold = *step.next;
    return is_on_face;
  };
  const float aside = random_unit(source.key, 10) - 0.5F;
  try_step(heading_in(across_of(hold.normal), hold.face) * std::copysign(1.0F, aside), std::abs(aside));
  const auto climb = [&](float cubes) { return try_step(-Terrain::downhill(hold), cubes); };
  constexpr int furthest_lip = 2;  // in cubes
  int climbed = 0;
  while (source.is_at_lip && climbed < furthest_lip && climb(1)) ++climbed;
  if (!source.is_at_lip || climbed == furthest_lip) {
    try_step(Terrain::downhill(hold), random_unit(source.key, 11));
    return hold;
  }
  for (const float cubes : {0.5F, 0.25F, 0.125F, 0.0625F, 0.03125F}) climb(cubes);
  return hold;
}

/// A run, or a branch of one, on its way down.
struct RunHead {
  Foothold hold;
  RunSource source;
  float drift = 0;  ///< across the slope, for each metre down it
  int forks = 0;    ///< that have led to it
};

class RunTracer {
 public:
  RunTracer(const Terrain& terrain, std::vector<RunPoint>& points) : terrain_(terrain), points_(points) {}

  void trace(const RunSource& source) {
    waiting_.push_back({start_of(terrain_, source), source});
    while (!waiting_.empty()) {
      const RunHead head = waiting_.back();
      waiting_.pop_back();
      follow(head);
    }
  }

 private:
  /// It is widest where it gathers, and thins and fades as it dries. `done` is the share of its length.
  static RunPoint point_at(const RunHead& head, float done) {
    const RunSource& source = head.source;
    // One that rain has started grows out of nothing, and a branch out of its stem.
    const float grown = head.forks > 0     ? smoothstep(-0.02F, 0.12F, done)
                        : source.is_at_lip ? 1
                                           : smoothstep(0, 0.45F, done);
    const float fade = std::pow(1 - done, mix(0.5F, 1.6F, random_unit(source.key, 13)));
    const float taper = mix(0.2F, 0.75F, random_unit(source.key, 12));
    return {head.hold.position, head.hold.normal, source.half_width_m * (1 - taper * std::sqrt(done)) * 1.3F,
            std::max(source.strength * grown * fade, 0.01F), source.key};
  }

  void follow(RunHead head) {
    const RunSource& source = head.source;
    const float stride_m = std::min(std::max(source.length_m / 12, 3 * source.half_width_m), 2 * terrain_.cube_m);
    const float length_m = std::min(source.length_m, most_run_points * stride_m / 2);
    const std::size_t first = points_.size();
    points_.push_back(point_at(head, 0));
    V3f heading = Terrain::downhill(head.hold, head.drift);
    float run_m = 0;
    for (int i = 0; i < most_run_points && run_m < length_m && heading != V3f(0); ++i) {
      const auto chance = [&](int which) { return random_unit(source.key, 20 + which, i); };
      const Foothold from = head.hold;
      const Crawler::Step step = terrain_.crawler.step(from, heading, stride_m * mix(0.6F, 1.4F, chance(0)));
      run_m += step.length;
      // It stops at an edge, on a ledge and at most joints. The flow takes its water on from there.
      const bool stops = Terrain::ends_at_edge(step) || !step.next || !holds_runs(*step.next) ||
                         (step.next->part != from.part && chance(1) > source.strength / 2);
      if (stops) {
        head.hold.position += heading * step.length;
        points_.push_back(point_at(head, saturate(run_m / length_m)));
        break;
      }
      head.hold = *step.next;
      const float done = saturate(run_m / length_m);
      if (step.length > stride_m / 16) points_.push_back(point_at(head, done));
      wander(head, step.length, chance(2), chance(3));
      if (head.forks < 2 && chance(4) < source.strength * step.length / length_m) fork(head, done, length_m, i);
      heading = Terrain::onward(from, heading, step, head.drift);
    }
    close(first);
  }

  /// It holds nearly to the fall line, and now and then something turns it aside by a few of its widths.
  static void wander(RunHead& head, float step_m, float sway, float upset) {
    const float widths = 2 * head.source.half_width_m / (step_m + 1e-9F);
    const bool is_upset = upset < std::min(0.015F / widths, 0.1F);
    head.drift = 0.35F * head.drift +
                 (2 * sway - 1) * (is_upset ? std::min(1.5F * widths, 0.3F) : std::min(0.25F * widths, 0.035F));
  }

  void fork(const RunHead& head, float done, float length_m, int stride) {
    RunHead branch = head;
    const RunPoint here = point_at(head, done);
    branch.source.key = random_bits(head.source.key, 30, stride);
    const auto chance = [&](int which) { return random_unit(branch.source.key, which); };
    branch.source.half_width_m = here.half_width_m * mix(0.35F, 0.7F, chance(0));
    branch.source.length_m = length_m * (1.1F - done) * mix(0.4F, 1.1F, chance(1));
    branch.source.strength = here.strength;
    branch.drift = std::copysign(mix(0.1F, 0.3F, chance(2)), chance(3) - 0.5F);
    ++branch.forks;
    waiting_.push_back(branch);
  }

  /// A point of no strength ends a run. It is close behind the last, so that one that has been stopped ends sharply.
  void close(std::size_t first) {
    RunPoint end = points_.back();
    const V3f last_step = end.position - points_[std::max(points_.size() - 1, first + 1) - 1].position;
    if (last_step.length() < 1e-3F * end.half_width_m) return points_.resize(first);
    end.position += last_step.normalized() * end.half_width_m;
    end.strength = 0;
    points_.push_back(end);
  }

  const Terrain& terrain_;
  std::vector<RunPoint>& points_;
  std::vector<RunHead> waiting_;
};

}  // namespace

std::vector<RunPoint> trace_runs(const Terrain& terrain, std::span<const RunSource> sources) {
  constexpr std::size_t block = 256;
  std::vector<std::vector<RunPoint>> found(sources.size() / block + 1);
  parallel_blocks(sources.size(), block, [&](std::size_t begin, std::size_t end) {
    RunTracer tracer(terrain, found[begin / block]);
    for (const RunSource& source : sources.subspan(begin, end - begin)) tracer.trace(source);
  });
  return joined(std::move(found));
}

}  // namespace patina
