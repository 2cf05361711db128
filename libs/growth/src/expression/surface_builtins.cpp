#include "expression/builtins.h"
#include "material_list.h"
#include "part_names.h"
#include "patina/core/random.h"
#include "patina/core/text.h"

namespace patina {
namespace {

Builtin map_builtin(const std::string& name, const std::string& channel, const std::string& help) {
  return {name, "", help, [channel](const Call& call) { return call.graph.channel(channel); }};
}

/// So that a fixed length beside it is taken in metres.
NodeId in_metres(ExpressionGraph& graph, NodeId value) {
  return apply_symbol(graph, "*", {value, graph.constant(1, Dimension::metres)});
}

Builtin metric_builtin(const std::string& name, const std::string& channel, const std::string& help) {
  return {name, "", help, [channel](const Call& call) { return in_metres(call.graph, call.graph.channel(channel)); }};
}

Builtin colour_builtin(const std::string& name, const std::string& channel) {
  const auto prepare = [channel](Region& region) {
    if (!region.surface().channels.contains(channel)) fail("an expression uses vertex colours, but the mesh has none");
    return copy_from(region.channel(channel));
  };
  return {name, "", fmt::format("the vertex colours' {}, linear", name), [=](const Call& call) {
            call.graph.channels.insert(channel);
            return call.graph.add({.key = channel, .prepare = prepare});
          }};
}

/// A function of each site's position or normal.
template <class Function>
NodeId of_vectors(const Call& call, const std::string& vectors, const std::string& key, Function function) {
  auto kernel = [function](const Block& block) {
    for (std::size_t i = 0; i < block_size; ++i) {
      block.out[i] = function(V3f(block.in[0][i], block.in[1][i], block.in[2][i]));
    }
  };
  return call.graph.add(
      {.key = key, .inputs = call.graph.vectors(vectors), .prepare = [kernel](Region& /*region*/) { return kernel; }});
}

NodeId add_facing(const Call& call) {
  const SurfaceHeader& surface = call.scope.surface;
  V3d direction;
  if (call.arguments.size() == 1) {
    const double bearing = radians(call.number(0, "bearing", -360, 360) + surface.north_degrees);
    direction = {std::sin(bearing), 0, -std::cos(bearing)};
  } else if (call.arguments.size() == 3 && call.vector(0).length() > 0) {
    surface.source_to_model.multDirMatrix(call.vector(0), direction);
  } else {
    fail("give a bearing in degrees, or the x, y and z of a direction");
  }
  return of_vectors(call, "normal", "facing " + format_value(direction),
                    [unit = V3f(direction.normalized())](const V3f& normal) { return normal.dot(unit); });
}

/// Along the source file's axes. Plain numbers are in the file's own unit, and lengths are real.
V3d point_of(const Call& call) {
  const Imath::M44d& to_model = call.scope.surface.source_to_model;
  const double unit_m = scale_of(to_model);
  V3d point = call.vector(0);
  for (int axis = 0; axis < 3; ++axis) {
    const Dimension dimension = call.graph[call.arguments[axis]].dimension;
    if (dimension != Dimension::none) point[axis] *= (dimension == Dimension::metres ? 1 : 1e-6) / unit_m;
  }
  return point * to_model;
}

NodeId add_distance(const Call& call) {
  const V3d point = point_of(call);
  return of_vectors(call, "position", "distance " + format_value(point),
                    [from = V3f(point)](const V3f& position) { return (position - from).length(); });
}

/// A node of the value 1, which warns when it is prepared if no site is within the radius.
NodeId add_miss_check(const Call& call, double radius_m) {
  const auto prepare = [point = V3f(point_of(call)), radius_m, &journal = call.scope.journal, origin = call.origin,
                        text = call.text](Region& region) {
    const SiteVectors positions = region.surface().vectors("position");
    float nearest = INFINITY;
    for (std::size_t site = 0; site < positions[0].size(); ++site)
      nearest = std::min(nearest, (vector_at(positions, site) - point).length2());
    if (std::sqrt(nearest) >= radius_m) {
      journal.warn(fmt::format("{}: near({}) misses the model, whose nearest point is {:.3g} m away", origin, text,
                               std::sqrt(nearest)));
    }
    return [](const Block& block) { std::fill_n(block.out, block_size, 1); };
  };
  return call.graph.add({.key = "reaches " + call.text, .prepare = prepare});
}

NodeId add_near(const Call& call) {
  ExpressionGraph& graph = call.graph;
  const double radius_m = call.length(3, "radius");
  const NodeId share = apply_symbol(graph, "/", {add_distance(call), graph.constant(radius_m)});
  const NodeId inside = apply_symbol(graph, "<", {share, add_miss_check(call, radius_m)});
  const NodeId dome = apply_symbol(graph, "-", {graph.constant(1), apply_symbol(graph, "*", {share, share})});
  return apply_symbol(graph, "*", {inside, apply_symbol(graph, "*", {dome, dome})});
}

/// Modules that share their texels have no one height, so theirs is a node of its own, which is levelled at their
/// joints.
NodeId add_elevation(const Call& call) {
  const NodeId own = call.graph.channel("position.Y");
  if (std::ranges::none_of(call.scope.surface.parts, [](const PartInfo& part) { return part.shares_with >= 0; }))
    return own;
  const auto prepare = [](Region& /*region*/) {
    return [](const Block& block) { std::copy_n(block.in[0], block_size, block.out); };
  };
  return call.graph.add({.key = "shared elevation", .inputs = {own}, .prepare = prepare});
}

NodeId add_height(const Call& call) {
  const SurfaceHeader& surface = call.scope.surface;
  ExpressionGraph& graph = call.graph;
  const NodeId above = apply_symbol(graph, "-", {add_elevation(call), graph.constant(surface.bounds_min.y)});
  return apply_symbol(graph, "/", {above, graph.constant(std::max(surface.bounds_max.y - surface.bounds_min.y, 1e-9))});
}

NodeId add_above(const Call& call) {
  const SurfaceHeader& surface = call.scope.surface;
  ExpressionGraph& graph = call.graph;
  const auto times = [&](NodeId value, double factor) {
    return apply_symbol(graph, "*", {value, graph.constant(factor)});
  };
  const bool is_length = graph[call.arguments[0]].dimension == Dimension::metres;
  const NodeId level = times(call.arguments[0], is_length ? 1 : surface.bounds_max.y - surface.bounds_min.y);
  const NodeId foot = graph.constant(surface.bounds_min.y, Dimension::metres);
  const NodeId height = apply_symbol(graph, "-", {in_metres(graph, add_elevation(call)), foot});
  return times(apply_symbol(graph, "-", {height, is_length ? level : in_metres(graph, level)}), surface.detail_scale);
}

NodeId add_convexity(const Call& call) {
  const NodeId one_percent = call.graph.constant(call.scope.pattern_size_m / 100);
  return apply_symbol(call.graph, "*", {call.graph.channel("curvature.Y"), one_percent});
}

NodeId add_edge(const Call& call) {
  const NodeId radius = call.graph.constant(call.scope.surface.curvature_radius_m);
  return apply_symbol(call.graph, "*", {call.graph.channel("curvature.Y"), radius});
}

NodeId add_by_part(const Call& call, const std::string& key, const std::vector<float>& values) {
  return call.graph.add({.key = key, .prepare = [values](Region& region) {
                           return [values, &region](const Block& block) {
                             for (std::size_t i = 0; i < block.count; ++i) {
                               block.out[i] = values[region.part(block.first + i)];
                             }
                           };
                         }});
}

NodeId add_part(const Call& call) {
  const std::vector<bool> matches = matching_parts(call.scope.surface.parts, call.text);
  return add_by_part(call, "part " + call.text, {matches.begin(), matches.end()});
}

NodeId add_part_random(const Call& call) {
  std::vector<float> values;
  for (const PartInfo& part : call.scope.surface.parts) values.push_back(random_unit(call.key, name_key(part.object)));
  return add_by_part(call, fmt::format("part_random {}", call.key), values);
}

NodeId add_runoff_from(const Call& call) {
  const Scope& scope = call.scope;
  const MaterialList wanted = MaterialList(call.text).checked(scope.stacks, scope.layer_materials);
  const auto is_wanted = [&](const std::string& layer) {
    return wanted.has(layer) || wanted.has(scope.layer_materials.at(layer));
  };
  std::vector<bool> is_source;
  for (const Stack& stack : scope.stacks)
    is_source.push_back(wanted.has(stack.base) || std::ranges::any_of(stack.layers, is_wanted));
  if (std::count(is_source.begin(), is_source.end(), true) == 0) return call.graph.constant(0);

  auto kernel = [is_source](const Block& block) {
    for (std::size_t i = 0; i < block.count; ++i) {
      const float part = block.in[0][i];
      const bool counts = part >= 0 && part < static_cast<float>(is_source.size()) && is_source[std::lrint(part)];
      block.out[i] = counts ? block.in[1][i] : 0;
    }
  };
  return call.graph.add({.key = "runoff from " + call.text,
                         .inputs = {call.graph.channel("runoff_part.Y"), call.graph.channel("runoff_share.Y")},
                         .prepare = [kernel](Region& /*region*/) { return kernel; }});
}

}  // namespace

std::vector<Builtin> surface_builtins() {
  return {
      map_builtin("exposure", "exposure.Y", "the open share of the hemisphere: 1 in the open"),
      map_builtin("incline", "incline.Y", "1 on a flat top, 0 on a wall, -1 on a ceiling"),
      map_builtin("accessibility", "accessibility.Y", "how well a probe reaches the point: 1 freely, 0 in a crease"),
      metric_builtin("curvature", "curvature.Y", "mean curvature in 1/m, convex positive"),
      {"convexity", "", "curvature that is free of the model's size: 1 on a ball of radius 1%", add_convexity},
      {"edge", "", "curvature as the bake felt it: about 0.5 on a square edge, and -1 in a crease", add_edge},
      map_builtin("rain", "rain.Y", "direct rain: 1 on an open flat top"),
      map_builtin("sun", "sun.Y", "direct sun: 1 on an open flat top"),
      map_builtin("runoff", "runoff.Y", "water passing over, from 0 to 1"),
      map_builtin("splash", "runoff_splash.Y", "rain and drips that bounce up from the ground and from ledges, 0 to 1"),
      map_builtin("wetness", "wetness.Y", "how long the point stays wet, from 0 to 1"),
      metric_builtin("x", "position.X", "the position in metres, as the surface map has it"),
      metric_builtin("y", "position.Y", "likewise; +Y is up"),
      metric_builtin("z", "position.Z", "likewise"),
      {"height", "", "0 at the model's lowest point, and 1 at its highest", add_height},
      colour_builtin("red", "colour.R"),
      colour_builtin("green", "colour.G"),
      colour_builtin("blue", "colour.B"),
      colour_builtin("alpha", "colour.A"),
      {"part_random", "", "one random value from 0 to 1 for each object", add_part_random},
      {"facing", "bearing or x, [y], [z]",
       "1 where the surface faces a bearing in degrees, or a direction in the source file's space; -1 where it faces "
       "away",
       add_facing},
      {"above", "level",
       "real metres above a level, and negative below it; the level is a share of the model's height, or a length up "
       "from its foot",
       add_above},
      {"distance", "x, y, z",
       "metres from a point, given along the source file's axes: as lengths, or as plain numbers in the file's unit",
       [](const Call& call) { return in_metres(call.graph, add_distance(call)); }},
      {"near", "x, y, z, radius", "1 at such a point, falling smoothly to 0 at the radius", add_near},
      {"part", "'glob'", "1 on the parts whose object or material matches, else 0", add_part},
      {"runoff_from", "'material'",
       "the share of the water here that came from another part with that base or layer; multiply it by runoff",
       add_runoff_from},
  };
}

}  // namespace patina
