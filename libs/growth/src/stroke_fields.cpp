#include "stroke_fields.h"

#include <Imath/ImathBox.h>

#include "patina/core/error.h"
#include "patina/core/random.h"
#include "site_tree.h"

namespace patina {
namespace {

// Real lengths. The figures are artistic.
constexpr float creep_m = 0.003F;
constexpr float leak_length_in_widths = 22;
constexpr float dent_depth_in_widths = 0.06F;

/// From -1 to 1, and smooth along x.
float wobble(std::uint32_t key, float x) {
  const auto cell = static_cast<int>(std::floor(x));
  return 2 * mix(random_unit(key, cell), random_unit(key, cell + 1), smoothstep(0, 1, x - std::floor(x))) - 1;
}

/// A point of a stroke, on the surface.
struct Dab {
  V3f place;
  V3f normal;
  float texel;
  float along = 0;         ///< the share of its stroke that lies before it
  bool is_joined = false;  ///< to the one before
};

class StrokePainter {
 public:
  StrokePainter(std::span<const StrokeSet> sets, const SurfaceMap& surface)
      : surface_(surface),
        places_(surface.vectors("position")),
        normals_(surface.vectors("normal")),
        areas_(surface.channel("area.Y")),
        metre_(static_cast<float>(1 / surface.header.detail_scale)),
        reach_(std::max(0.05F * static_cast<float>(surface.header.diagonal_m()), std::sqrt(std::ranges::max(areas_)))),
        tree_(surface.vectors("position"), near_strokes(sets)) {}

  /// Returns whether any of it lay on the model.
  bool draw(const Stroke& stroke, std::uint32_t key, StrokeSet& set) {
    const float width = stroke.width_m * metre_;
    const std::vector<Dab> dabs = laid(stroke, stroke.kind == StrokeKind::leak ? width / 2 : 0.004F * metre_);
    if (stroke.kind == StrokeKind::leak) {
      for (std::size_t i = 0; i < dabs.size(); ++i) {
        for (int run = 0; run < (dabs.size() == 1 ? 7 : 2); ++run) leak(dabs[i], width, random_bits(key, i, run), set);
      }
    } else if (stroke.kind == StrokeKind::dent) {
      dent(dabs, width / 2, set);
    } else {
      wound(dabs, width / 2, stroke.kind == StrokeKind::scratch, key, set);
    }
    return !dabs.empty();
  }

 private:
  V3f in_model(const V3d& point) const { return V3f(point * surface_.header.source_to_model); }

  std::function<bool(const V3f&)> near_strokes(std::span<const StrokeSet> sets) const {
    std::map<std::string, Imath::Box3f> boxes;
    for (const StrokeSet& set : sets) {
      for (const Stroke& stroke : set.strokes) {
        const float widths = stroke.kind == StrokeKind::leak ? 1.5F * leak_length_in_widths : 1;
        const V3f margin(reach_ + (widths * stroke.width_m + 6 * creep_m) * metre_);
        for (const V3d& point : stroke.points)
          boxes[stroke.name].extendBy(Imath::Box3f(in_model(point) - margin, in_model(point) + margin));
      }
    }
    return [boxes](const V3f& place) {
      return std::ranges::any_of(boxes, [&](const auto& box) { return box.second.intersects(place); });
    };
  }

  std::optional<Dab> dab_near(const V3f& point, float reach) const {
    const Site site = tree_.nearest(point, reach);
    if (site == no_site) return std::nullopt;
    const V3f normal = vector_at(normals_, site).normalized();
    const float texel = std::sqrt(areas_[site]);
    V3f aside = point - vector_at(places_, site);
    aside -= normal * normal.dot(aside);
    if (aside.length() > texel) aside *= texel / aside.length();
    return Dab{vector_at(places_, site) + aside, normal, texel};
  }

  std::vector<Dab> laid(const Stroke& stroke, float spacing) const {
    constexpr float most_dabs = 20'000;
    float length = 0;
    for (std::size_t i = 1; i < stroke.points.size(); ++i)
      length += (in_model(stroke.points[i]) - in_model(stroke.points[i - 1])).length();
    if (!std::isfinite(length)) return {};
    spacing = std::max(spacing, length / most_dabs);
    std::vector<Dab> dabs;
    bool was_on = false;
    const auto add = [&](const V3f& point, float done) {
      std::optional<Dab> dab = dab_near(point, reach_);
      if (dab) {
        dab->along = length > 0 ? done / length : 0.5F;
        dab->is_joined = was_on && (dab->place - dabs.back().place).length() < 3 * (spacing + dab->texel);
        dabs.push_back(*dab);
      }
      was_on = dab.has_value();
    };
    add(in_model(stroke.points[0]), 0);
    float done = 0;
    float next = spacing;
    for (std::size_t i = 1; i < stroke.points.size(); ++i) {
      const V3f from = in_model(stroke.points[i - 1]);
      const V3f to = in_model(stroke.points[i]);
      const float end = done + (to - from).length();
      while (next < end) {
        add(mix(from, to, (next - done) / (end - done)), next);
        next += spacing;
      }
      done = end;
      if (stroke.kind != StrokeKind::leak) add(to, done);
    }
    return dabs;
  }

  /// Calls `visit(site, way)` on the sites near the piece of a line that ends at `to`, with the way to each from it.
  /// The far side of a sheet is left out.
  template <class Visit>
  void around(const Dab& from, const Dab& to, float reach, const Visit& visit) const {
    const V3f piece = to.place - from.place;
    tree_.for_each_within(from.place + piece / 2, reach + piece.length() / 2, [&](Site site, const V3f& place) {
      if (vector_at(normals_, site).dot(to.normal) < -0.3F) return;
      const float share = piece.length2() > 0 ? saturate((place - from.place).dot(piece) / piece.length2()) : 0;
      visit(site, place - from.place - piece * share);
    });
  }

  void wound(const std::vector<Dab>& dabs, float radius, bool tapers, std::uint32_t key, StrokeSet& set) const {
    const float creep = creep_m * metre_;
    for (std::size_t i = 0; i < dabs.size(); ++i) {
      const Dab& dab = dabs[i];
      const float taper = tapers ? 0.3F + 0.7F * smoothstep(0, 0.2F, std::min(dab.along, 1 - dab.along)) : 1;
      const float own = radius * taper * (1 + 0.35F * wobble(key, static_cast<float>(i) / 5));
      // One finer than a texel would break into dots, so it is drawn as wide as that, and fainter.
      const float drawn = std::max(own, 0.7F * dab.texel);
      const float strength = std::max(own / drawn, 0.3F);
      const float soft = std::max(0.3F * drawn, 0.6F * dab.texel);
      const float eagerness = std::exp(0.7F * wobble(key + 1, static_cast<float>(i) / 8) - 0.7F);
      around(dab.is_joined ? dabs[i - 1] : dab, dab, drawn + soft + 6 * creep, [&](Site site, const V3f& way) {
        set.core[site] =
            std::max(set.core[site], strength * square(smoothstep(drawn + soft, drawn - soft, way.length())));
        const float gap = std::max(way.length() - drawn, 0.0F) / creep;
        set.fringe[site] = std::max(set.fringe[site], taper * eagerness * std::max(std::exp(-gap) - 0.0025F, 0.0F));
      });
    }
  }

  /// Its floor is (1 - q²)² deep, at a share q of its radius. The coat cracks where it was struck.
  void dent(const std::vector<Dab>& dabs, float radius, StrokeSet& set) const {
    std::map<Site, V3f> ways;
    for (std::size_t i = 0; i < dabs.size(); ++i) {
      around(dabs[i].is_joined ? dabs[i - 1] : dabs[i], dabs[i], radius, [&](Site site, const V3f& way) {
        V3f& least = ways.try_emplace(site, way).first->second;
        if (way.length2() < least.length2()) least = way;
      });
    }
    for (const auto& [site, way] : ways) {
      const float q = std::min(way.length() / radius, 1.0F);
      set.tilts.emplace_back(site, -way / radius * 8 * dent_depth_in_widths * (1 - q * q));
      set.core[site] = std::max(set.core[site], 0.08F * smoothstep(0.4F, 0, q));
      set.fringe[site] = std::max(set.fringe[site], 0.1F * smoothstep(0.6F, 0, q));
    }
  }

  /// One run, which goes down until it dries, comes to level ground or drips off.
  void leak(const Dab& source, float width, std::uint32_t key, StrokeSet& set) const {
    const float length = width * leak_length_in_widths * (0.2F + square(random_unit(key, 0)));
    const float radius = width * (0.035F + 0.17F * square(random_unit(key, 1)));
    const float strength = 0.45F + 0.55F * random_unit(key, 2);
    const float lane = width * 0.5F * (2 * random_unit(key, 3) - 1);
    Dab from = source;
    float aside = 0;
    for (float done = 0; done < length;) {
      const float stride = std::max(width / 8, 1.5F * from.texel);
      const V3f down = V3f(0, -1, 0) + from.normal * from.normal.y;
      const float wanted = lane * smoothstep(0, 1.5F * width, done) + 0.08F * width * wobble(key, done / width / 3);
      const V3f step = down.normalized() * stride + from.normal.cross(down.normalized()) * (wanted - aside);
      aside = wanted;
      const std::optional<Dab> next = down.length() > 0.1F ? dab_near(from.place + step, 2 * stride) : std::nullopt;
      const bool goes_on = next && next->place.y < from.place.y - 0.05F * stride;
      const float left = 1 - done / length;
      const float own = !goes_on && from.normal.y > 0.9F ? width : radius * (0.5F + 0.7F * left);
      const float drawn = std::max(own, 0.8F * from.texel);
      around(from, goes_on ? *next : from, 5 * drawn, [&](Site site, const V3f& way) {
        const float q = way.length() / drawn;
        const float share = 0.95F * std::exp(-q * q) + 0.05F * smoothstep(5, 0, q);
        set.core[site] = std::max(set.core[site], strength * left * share * std::sqrt(own / drawn));
      });
      if (!goes_on) return;
      from = *next;
      done += stride;
    }
  }

  const SurfaceMap& surface_;
  SiteVectors places_;
  SiteVectors normals_;
  std::span<const float> areas_;
  float metre_;  ///< a real one, in model space
  float reach_;  ///< how far off the surface a stroke may be drawn
  SiteTree tree_;
};

}  // namespace

void draw_strokes(std::span<StrokeSet> sets, const SurfaceMap& surface, std::uint32_t seed, Journal& journal) {
  StrokePainter painter(sets, surface);
  for (StrokeSet& set : sets) {
    set.core.assign(surface.site_count(), 0);
    set.fringe.assign(set.kind == StrokeKind::leak ? 0 : surface.site_count(), 0);
    std::map<std::string, int> counts;
    for (const Stroke& stroke : set.strokes) {
      journal.throw_if_cancelled();
      if (painter.draw(stroke, random_bits(seed, name_key(stroke.name), counts[stroke.name]++), set)) continue;
      const V3d& start = stroke.points[0];
      journal.warn(
          fmt::format("the stroke '{}' at {:.4g}, {:.4g}, {:.4g} misses the model; draw it on the surface, with "
                      "the units and the axes of the model's own file",
                      stroke.name, start.x, start.y, start.z));
    }
  }
}

}  // namespace patina
