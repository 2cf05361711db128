// After Dorsey, Pedersen and Hanrahan 1996, "Flow and Changes in Appearance": water is particles that run down the
// surface, cling a little way round an overhang, drip, and soak in. The constants are artistic.
#include "runoff/flow.h"

#include "patina/core/random.h"

namespace patina {
namespace {

constexpr float level_slope = 0.004F;  // the sine of a slope too slight to turn water
constexpr float mean_stride = 1.6F;    // in streak widths, as is the next
constexpr float longest_cling = 4;
constexpr int patience = 10;  // steps without getting lower, before it counts as being in a pool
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
  Run(const Terrain& terrain, const Droplet& droplet)
      : terrain_(terrain),
        droplet_(droplet),
        state_(droplet.key),
        hold_(terrain.crawler.stand_on(droplet.point)),
        heading_(any_heading()),
        lowest_(hold_.position.y),
        parts_{hold_.part, no_part},
        moisture_(-std::log(1 - random() * 0.98F)),
        grip_(0.65F + 0.33F * random()),
        cling_(longest_cling * terrain.streak_width * square(random())),
        docility_(random()) {}

  void follow(std::vector<TrailMark>& trail) {
    const float stride = mean_stride * terrain_.streak_width;
    for (float run = 0; run < terrain_.longest_run && moisture_ > 0; run += stride) {
      steer();
      // Strides vary, or droplets that set off from one edge would leave their marks in rows.
      const float length = stride * (0.6F + 0.8F * random());
      const bool hangs = -hold_.normal.y > grip_;
      const Crawler::Step step =
          terrain_.crawler.step(hold_, heading_, hangs ? std::min(length, cling_ - hung_) : length);
      mark(step.length, trail);
      hung_ = hangs ? hung_ + step.length : 0;

      if (step.next) {
        move(*step.next, step.blocked);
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
    thirst_ = 0;
    if (overflow_steps_ > 0) {
      --overflow_steps_;
    } else if (slope() > level_slope) {
      const V3f across = V3f(hold_.normal.z, 0, -hold_.normal.x) / slope();
      const Rivulets::Lie lie = terrain_.rivulets.at(hold_.position, across);
      const float steepness = smoothstep(0.1F, 0.95F, slope());
      const V3f downhill =
          across.cross(hold_.normal) + across * (0.42F * steepness * docility_ * lie.pull + 0.07F * wobble());
      want = mix(downhill, heading_, 0.55F - 0.3F * steepness);
      thirst_ = steepness * std::exp(2.2F * lie.thirst);
      // In a crease, each side would send it back to the other. It runs along the crease instead.
      if (want.dot(last_wall_) < 0) {
        const V3f crease = last_wall_.cross(hold_.face).normalized();
        if (std::abs(crease.y) > 0.05F) want = crease.y < 0 ? crease : -crease;
      }
    } else {
      want += hold_.face.cross(heading_) * (0.3F * wobble());
    }
    want = in_plane(want, hold_.face);
    heading_ = want.length2() > 1e-8F ? want.normalized() : any_heading();
  }

  void mark(float length, std::vector<TrailMark>& trail) {
    moisture_ -= thirst_ * length / terrain_.streak_length;
    // On gentle slopes water spreads out as a sheet.
    const float breadth = mix(mark_length, 1.0F, smoothstep(0.2F, 0.8F, slope()));
    trail.push_back({hold_.position + heading_ * (length * random()), heading_, hold_.normal,
                     droplet_.water_m2 * length, breadth, parts_[0] != hold_.part ? parts_[0] : parts_[1]});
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
    move(*landing, false);
    if (slope() < 0.7F) heading_ = any_heading();
    hung_ = 0;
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
  std::uint32_t state_;
  Foothold hold_;
  V3f heading_;
  float lowest_;
  std::array<std::uint16_t, 2> parts_;  ///< the first two that it has run over
  float moisture_;                      ///< how many streak lengths it has left in it
  float grip_;                          ///< it can't run on a surface that faces down by more than this
  float cling_;                         ///< how far it gets on such a surface before it drips
  float docility_;                      ///< how closely it keeps to the rivulets
  V3f last_wall_{0};                    ///< the face that it has just left, if that meets this one in a crease
  float thirst_ = 0;
  float hung_ = 0;
  int idle_steps_ = 0;
  int overflow_steps_ = 0;
  int overflows_ = 0;
};

}  // namespace

void follow_droplet(const Terrain& terrain, const Droplet& droplet, std::vector<TrailMark>& trail) {
  Run(terrain, droplet).follow(trail);
}

}  // namespace patina
