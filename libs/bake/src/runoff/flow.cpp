// After Dorsey, Pedersen and Hanrahan 1996, "Flow and Changes in Appearance": water is particles that run down the
// surface, cling a little way round an overhang, drip, and soak in. The constants are artistic.
#include "runoff/flow.h"

#include "patina/core/random.h"

namespace patina {
namespace {

constexpr float level_slope = 0.004F;  // the sine of a slope too slight to turn water
constexpr float longest_cling = 4;     // in streak widths, as are the next three
constexpr float funnel_run = 8;        // how far below a lip most of the water has gathered
constexpr float sheet_run = 14;        // how far down a wall a sheet takes to become streaks
constexpr float splash_dwell = 10;     // where a drip lands, it wets as much as it would in running this far
constexpr float level_thirst = 0.8F;   // how fast water dries, for each streak length that it runs
constexpr float sheet_thirst = 19;     // the same on a wall, outside any rivulet
constexpr int patience = 10;           // steps without getting lower, before it counts as being in a pool
constexpr int most_overflows = 3;

V3f in_plane(const V3f& v, const V3f& normal) {
  return v - normal * v.dot(normal);
}

/// `heading`, folded over the edge between two faces.
V3f folded(const V3f& heading, const V3f& from, const V3f& to) {
  return heading - (from + to) * (heading.dot(to) / std::max(1 + from.dot(to), 0.01F));
}

class Run {
 public:
  Run(const Terrain& terrain, const Droplet& droplet, Trail& trail)
      : terrain_(terrain),
        droplet_(droplet),
        trail_(trail),
        state_(droplet.key),
        hold_(terrain.crawler.stand_on(droplet.point)),
        heading_(any_heading()),
        lowest_(hold_.position.y),
        parts_{hold_.part, no_part},
        moisture_(1 / std::sqrt(1 - random() * 0.99F) - 1),
        breadth_(mix(finest_mark, broadest_mark, std::pow(random(), 5.0F))),
        grip_(0.65F + 0.33F * random()),
        cling_(longest_cling * terrain.streak_width * square(random())) {}

  void follow() {
    const float stride = longest_mark * terrain_.streak_width;
    for (float run = 0; run < terrain_.longest_run && moisture_ > 0; run += stride) {
      steer();
      const float length = stride * (0.6F + 0.4F * random());
      const bool hangs = -hold_.normal.y > grip_;
      const Crawler::Step step =
          terrain_.crawler.step(hold_, heading_, hangs ? std::min(length, cling_ - hung_) : length);
      mark(step.length);
      hung_ = hangs ? hung_ + step.length : 0;

      if (step.next) {
        is_above_lip_ = !step.blocked && (is_above_lip_ || hold_.normal.y > 0.7F);
        move(*step.next, step.blocked);
        if (is_above_lip_ && hold_.normal.y < 0.45F) start_funnel();
      } else {
        hold_.position += heading_ * step.length;
      }
      if ((!step.next || (hung_ >= 0.99F * cling_ && !step.blocked && hangs)) && !drip()) return;
      if (terrain_.mesh.parts[hold_.part].occluder || !gets_on()) return;
    }
  }

 private:
  float random() { return unit_float(mix_bits(state_ += 0x9e3779b9U)); }
  float wobble() { return random() - random(); }
  float slope() const { return std::sqrt(square(hold_.normal.x) + square(hold_.normal.z)); }
  V3f across() const { return V3f(hold_.normal.z, 0, -hold_.normal.x) / slope(); }

  /// Measured from an edge of the model's own, so that it turns with the model.
  V3f any_heading() {
    const Triangle& first = terrain_.mesh.triangles[droplet_.point.triangle];
    const V3f edge = terrain_.mesh.positions[first[1]] - terrain_.mesh.positions[first[0]];
    const V3f ahead = in_plane(edge, hold_.face).normalized();
    const float angle = 2 * pi * random();
    return ahead * std::cos(angle) + hold_.face.cross(ahead) * std::sin(angle);
  }

  void steer() {
    V3f want = heading_;
    thirst_ = level_thirst;
    if (overflow_steps_ > 0) {
      --overflow_steps_;
    } else if (slope() > level_slope) {
      pattern_ = terrain_.rivulets.pattern_for(across(), pattern_);
      const Rivulets::Lie lie = terrain_.rivulets.at(pattern_, hold_.position);
      const float steepness = smoothstep(0.1F, 0.95F, slope());
      const float inward = std::clamp(funnel_ / (funnel_run * terrain_.streak_width), -0.5F, 0.5F);
      funnel_ -= 0.7F * inward * longest_mark * terrain_.streak_width;
      const V3f downhill = across().cross(hold_.normal) + across() * (lie.drift + inward + 0.02F * wobble());
      want = mix(downhill, heading_, 0.5F - 0.35F * steepness);
      float groove = lie.groove;
      // In a crease, each side would send it back to the other. It runs along the crease instead.
      if (want.dot(last_wall_) < 0) {
        const V3f crease = last_wall_.cross(hold_.face).normalized();
        funnel_ = 0;
        if (std::abs(crease.y) > 0.05F) want = crease.y < 0 ? crease : -crease;
        groove += 1;
      }
      channelled_ = mix(channelled_, groove, groove > channelled_ ? 0.6F : 0.25F);
      thirst_ = mix(thirst_, sheet_thirst * std::exp(-3.4F * std::max(channelled_, 0.6F * sheet_)),
                    square(square(steepness)));
    } else {
      want += hold_.face.cross(heading_) * (0.3F * wobble());
    }
    want = in_plane(want, hold_.face);
    heading_ = want.length2() > 1e-8F ? want.normalized() : any_heading();
  }

  void leave_mark(const V3f& middle, float length, float water, float breadth) {
    trail_.push_back({middle, heading_, hold_.face, length, water, breadth, parts_[parts_[0] == hold_.part ? 1 : 0]});
  }

  void mark(float length) {
    moisture_ -= thirst_ * length / terrain_.streak_length;
    // On gentle slopes water spreads out as a sheet, and below them it takes a while to draw together.
    sheet_ = std::max(smoothstep(0.9F, 0.1F, slope()), sheet_ - length / (sheet_run * terrain_.streak_width));
    const float breadth = mix(breadth_, broadest_mark, sheet_);
    leave_mark(hold_.position + heading_ * (length / 2), length, droplet_.water_m2, breadth);
  }

  /// Water that comes over an edge makes for a few points below it, so that its stain is a funnel and not a bar.
  void start_funnel() {
    is_above_lip_ = false;
    if (slope() < 0.5F) return;
    pattern_ = terrain_.rivulets.pattern_for(across(), pattern_);
    funnel_ = terrain_.rivulets.creep(pattern_, hold_.position);
    // It doesn't make for a point beyond the wall's end.
    const V3f sideways = in_plane(across() * (2 * funnel_), hold_.face);
    if (sideways.length2() > 0 && !terrain_.crawler.step(hold_, sideways.normalized(), sideways.length()).next)
      funnel_ = 0;
  }

  void move(const Foothold& next, bool blocked) {
    heading_ = folded(heading_, hold_.face, next.face);
    last_wall_ = blocked ? hold_.face : V3f(0);
    hold_ = next;
    if (parts_[1] == no_part && hold_.part != parts_[0]) parts_[1] = hold_.part;
  }

  /// False if it falls clear of the model.
  bool drip() {
    // A drip starts from rest, so the wind moves it far less than it does the rain.
    const auto landing = terrain_.crawler.fall(hold_, droplet_.slant * 0.1F - V3f(0, 1, 0));
    if (!landing) return false;
    const float height = hold_.position.y;
    move(*landing, false);
    if (slope() < 0.7F) heading_ = any_heading();
    hung_ = funnel_ = 0;
    const float width = terrain_.streak_width;
    const float splash =
        splash_dwell * saturate(hold_.normal.y) * smoothstep(2 * width, 12 * width, height - hold_.position.y);
    if (splash > 0) leave_mark(hold_.position, 2 * width, droplet_.water_m2 * splash / 2, broadest_mark);
    return true;
  }

  /// A small hollow fills and overflows. False once the droplet has tried that, and is still no lower.
  bool gets_on() {
    if (hold_.position.y < lowest_ - level_slope * terrain_.streak_width) {
      lowest_ = hold_.position.y;
      idle_steps_ = 0;
      overflows_ = 0;
    } else if (slope() > level_slope && overflow_steps_ == 0 && ++idle_steps_ > patience) {
      idle_steps_ = 0;
      overflow_steps_ = 2 << overflows_++;
      heading_ = any_heading();
    }
    return overflows_ <= most_overflows;
  }

  const Terrain& terrain_;
  const Droplet& droplet_;
  Trail& trail_;
  std::uint32_t state_;
  Foothold hold_;
  V3f heading_;
  float lowest_;
  std::array<std::uint16_t, 2> parts_;  ///< the first two that it has run over
  float moisture_;                      ///< how many streak lengths it has left in it; for a few, many
  float breadth_;         ///< on a wall. A few droplets are broad, so a strong stream is wider than a weak one
  float grip_;            ///< it can't run on a surface that faces down by more than this
  float cling_;           ///< how far it gets on such a surface before it drips
  int pattern_ = -1;      ///< of the rivulets
  float channelled_ = 0;  ///< how much of late it has run in grooves and creases, where it dries slowly
  V3f last_wall_{0};      ///< the face that it has just left, if that meets this one in a crease
  float sheet_ = 0;       ///< 1 while it is part of a sheet, and 0 in a streak
  float funnel_ = 0;      ///< how far sideways it has yet to go below a lip, in metres
  bool is_above_lip_ = false;
  float thirst_ = 0;
  float hung_ = 0;
  int idle_steps_ = 0;
  int overflow_steps_ = 0;
  int overflows_ = 0;
};

}  // namespace

void follow_droplet(const Terrain& terrain, const Droplet& droplet, Trail& trail) {
  Run(terrain, droplet, trail).follow();
}

}  // namespace patina
