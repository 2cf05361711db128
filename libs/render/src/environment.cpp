#include "environment.h"

#include <span>

#include "camera.h"
#include "patina/core/parallel.h"

namespace patina {
namespace {

/// Draws from a density that is level in each cell, by inversion. A guide table (Chen and Asau 1974) says where to
/// start looking, so that it takes a step or two.
class Steps {
 public:
  struct Draw {
    int cell;
    float within;  ///< uniform in [0, 1]
  };

  Steps() = default;
  explicit Steps(std::span<const double> weights) : sums_(weights.size() + 1), guide_(weights.size() + 1) {
    for (const double weight : weights) total_ += weight;
    double sum = 0;
    for (std::size_t cell = 0; cell < weights.size(); ++cell) {
      sum += weights[cell];
      sums_[cell + 1] = static_cast<float>(total_ > 0 ? sum / total_ : 1);
    }
    const auto cells = static_cast<float>(weights.size());
    for (std::size_t slot = 0, cell = 0; slot < guide_.size(); ++slot) {
      while (cell + 1 < weights.size() && sums_[cell + 1] * cells < static_cast<float>(slot)) ++cell;
      guide_[slot] = static_cast<std::uint16_t>(cell);
    }
  }

  double total() const { return total_; }
  float share(int cell) const { return sums_[cell + 1] - sums_[cell]; }

  Draw draw(float u) const {
    int cell = guide_[static_cast<int>(u * static_cast<float>(guide_.size() - 1))];
    while (sums_[cell + 1] <= u) ++cell;
    return {cell, (u - sums_[cell]) / share(cell)};
  }

 private:
  std::vector<float> sums_;
  std::vector<std::uint16_t> guide_;
  double total_ = 0;
};

/// atan2 in turns, to 2e-6 of one (Abramowitz and Stegun 4.4.49), at a fifth of the cost.
float turns_of(float y, float x) {
  const float small = std::min(std::abs(x), std::abs(y));
  const float t = small / std::max({std::abs(x), std::abs(y), 1e-30F});
  const float s = t * t;
  const float eighth = t * (0.9998660F + s * (-0.3302995F + s * (0.1801410F + s * (-0.0851330F + s * 0.0208351F))));
  const float quarter = 0.125F + std::copysign(0.125F - eighth / (2 * pi), std::abs(y) - std::abs(x));
  return std::copysign(0.25F - std::copysign(0.25F - quarter, x), y);
}

}  // namespace

V3f direction_on_map(const V2f& uv) {
  const float longitude = 2 * pi * (uv.x - 0.5F);
  const float latitude = pi * (uv.y - 0.5F);
  return {std::cos(longitude) * std::cos(latitude), std::sin(latitude), std::sin(longitude) * std::cos(latitude)};
}

struct Environment::Tables {
  Image map;                    ///< its fourth channel is the density
  std::vector<float> heights;   ///< the direction's y at the top edge of each row
  std::vector<V2f> longitudes;  ///< its x and z on the horizon, at the left edge of each column
  Steps rows;
  std::vector<Steps> columns;
  V3f white{0};

  float solid_angle(int row) const { return 2 * pi / map.width * (heights[row] - heights[row + 1]); }
  V3f radiance(int x, int y) const { return {map.at(x, y)[0], map.at(x, y)[1], map.at(x, y)[2]}; }

  void weigh(bool has_ground) {
    const int lit_rows = has_ground ? (map.height + 1) / 2 : map.height;
    double power = 0;
    for (int y = 0; y < lit_rows; ++y) {
      V3d sum(0);
      for (int x = 0; x < map.width; ++x) sum += V3d(radiance(x, y));
      power += luminance(V3f(sum)) * solid_angle(y);
      white += V3f(sum) * ((square(std::max(heights[y], 0.0F)) - square(std::max(heights[y + 1], 0.0F))) / map.width);
    }
    // Directions drawn from the surface's lobes already find the dim, broad part of the light. Taking most of it out of
    // this density leaves more samples for the rest (Karlík et al. 2019).
    const double dim = 0.5 * power / (2 * pi * (1 - heights[lit_rows]));
    columns.resize(map.height);
    std::vector<double> row_weights(map.height);
    const auto weigh_row = [&](std::size_t y) {
      std::vector<double> weights(map.width);
      for (int x = 0; x < map.width; ++x) weights[x] = std::max(luminance(radiance(x, static_cast<int>(y))) - dim, 0.0);
      columns[y] = Steps(weights);
      row_weights[y] = columns[y].total() * solid_angle(static_cast<int>(y));
    };
    parallel_for(lit_rows, weigh_row, 16);
    rows = Steps(row_weights);
    const auto store_row = [&](std::size_t row) {
      const auto y = static_cast<int>(row);
      const bool is_drawn = rows.share(y) > 0 && solid_angle(y) > 0;
      for (int x = 0; x < map.width; ++x) {
        map.at(x, y)[3] = is_drawn ? rows.share(y) * columns[y].share(x) / solid_angle(y) : 0;
      }
    };
    parallel_for(map.height, store_row, 16);
  }
};

Environment::Environment(Image map, bool has_ground) {
  auto tables = std::make_shared<Tables>();
  // A tiny map is enlarged, so that a column is narrow enough to be taken as straight.
  const int repeat = (511 + map.width) / map.width;
  tables->map = Image(map.width * repeat, std::min(map.height * repeat, std::max(map.height, 1024)), 4);
  const int width = tables->map.width;
  const int height = tables->map.height;
  map = linear_colours(std::move(map));
  const auto copy_row = [&](std::size_t y) {
    for (int x = 0; x < width; ++x) {
      const V4f colour = map.rgba(x / repeat, static_cast<int>(y * map.height / height));
      for (int c = 0; c < 3; ++c) tables->map.at(x, static_cast<int>(y))[c] = std::clamp(colour[c], 0.0F, 1e12F);
    }
  };
  parallel_for(height, copy_row, 16);
  for (int y = 0; y <= height; ++y) tables->heights.push_back(std::cos(pi * y / height));
  for (int x = 0; x <= width; ++x) {
    const V3f direction = direction_on_map({static_cast<float>(x) / width, 0.5F});
    tables->longitudes.emplace_back(direction.x, direction.z);
  }
  tables->weigh(has_ground);
  tables_ = std::move(tables);
}

Environment Environment::turned_by(float angle) const {
  Environment copy = *this;
  copy.angle_ += angle;
  copy.cosine_ = std::cos(copy.angle_);
  copy.sine_ = std::sin(copy.angle_);
  return copy;
}

Environment::Light Environment::sample(const V2f& u) const {
  const Tables& tables = *tables_;
  const auto [y, down] = tables.rows.draw(u.y);
  const auto [x, along] = tables.columns[y].draw(u.x);
  const float height = mix(tables.heights[y], tables.heights[y + 1], down);
  V2f level = mix(tables.longitudes[x], tables.longitudes[x + 1], along);
  level *= std::sqrt(std::max(1 - height * height, 0.0F) / level.length2());
  return {turned({level.x, height, level.y}, cosine_, sine_), tables.radiance(x, y), tables.map.at(x, y)[3]};
}

V2f Environment::map_point(const V3f& direction) const {
  const V3f own = turned(direction, cosine_, -sine_);
  return {0.5F + turns_of(own.z, own.x), 0.5F + 2 * turns_of(own.y, std::sqrt(own.x * own.x + own.z * own.z))};
}

Environment::Light Environment::along(const V3f& direction) const {
  const Image& map = tables_->map;
  const V2f uv = map_point(direction);
  const int x = std::clamp(static_cast<int>(uv.x * map.width), 0, map.width - 1);
  const int y = std::clamp(static_cast<int>((1 - uv.y) * map.height), 0, map.height - 1);
  return {direction, tables_->radiance(x, y), map.at(x, y)[3]};
}

V3f Environment::seen_along(const V3f& direction) const {
  V2f uv = map_point(direction);
  uv.y = std::clamp(uv.y, 0.5F / tables_->map.height, 1 - 0.5F / tables_->map.height);
  const V4f colour = sample_bilinear(tables_->map, uv);
  return {colour.x, colour.y, colour.z};
}

V3f Environment::white() const {
  return tables_->white;
}

}  // namespace patina
