// UsdTransform2d of the UsdPreviewSurface specification, and the nodes of MaterialX 1.39's standard library.
#include "uv_placement.h"

namespace patina {
namespace {

GfMatrix3f shifted(const GfVec4f& by) {
  return {1, 0, 0, 0, 1, 0, by[0], by[1], 1};
}

GfMatrix3f scaled(const GfVec4f& by) {
  return {by[0], 0, 0, 0, by[1], 0, 0, 0, 1};
}

GfMatrix3f divided(const GfVec4f& by) {
  return scaled({by[0] != 0 ? 1 / by[0] : 1, by[1] != 0 ? 1 / by[1] : 1, 0, 0});
}

/// Counter-clockwise. MaterialX turns the other way.
GfMatrix3f turned(float degrees) {
  const auto c = static_cast<float>(GfCos(GfDegreesToRadians(degrees)));
  const auto s = static_cast<float>(GfSin(GfDegreesToRadians(degrees)));
  return {c, s, 0, -s, c, 0, 0, 0, 1};
}

GfMatrix3f place2d(const ShaderInputs& node) {
  const GfVec4f pivot = node.numbers("pivot", 0);
  const GfMatrix3f scale = divided(node.numbers("scale", 1));
  const GfMatrix3f turn = turned(-node.numbers("rotate", 0)[0]);
  const GfMatrix3f shift = shifted(-node.numbers("offset", 0));
  return shifted(-pivot) * (node.numbers("operationorder", 0)[0] == 0 ? scale * turn * shift : shift * turn * scale) *
         shifted(pivot);
}

}  // namespace

std::optional<UvPlacement> uv_placement(const ShaderInputs& node) {
  if (node.is("UsdUVTexture")) return {{GfMatrix3f(1), "st"}};
  if (node.is("ND_image") || node.is("ND_tiledimage")) {
    return {{scaled(node.numbers("uvtiling", 1)) * shifted(-node.numbers("uvoffset", 0)) *
                 divided(node.numbers("realworldimagesize", 1)) * scaled(node.numbers("realworldtilesize", 1)),
             "texcoord"}};
  }
  if (node.is("UsdTransform2d")) {
    return {{scaled(node.numbers("scale", 1)) * turned(node.numbers("rotation", 0)[0]) *
                 shifted(node.numbers("translation", 0)),
             "in"}};
  }
  if (node.is("ND_place2d")) return {{place2d(node), "texcoord"}};
  if (node.is("ND_rotate2d")) return {{turned(-node.numbers("amount", 0)[0]), "in"}};
  if (node.is("ND_convert") || node.is("ND_dot_")) return {{GfMatrix3f(1), "in"}};
  const bool is_first = node.feed("in1").has_value();
  if (is_first == node.feed("in2").has_value()) return std::nullopt;
  const char* fed = is_first ? "in1" : "in2";
  const char* constant = is_first ? "in2" : "in1";
  if (node.is("ND_multiply")) return {{scaled(node.numbers(constant, 1)), fed}};
  if (node.is("ND_add")) return {{shifted(node.numbers(constant, 0)), fed}};
  if (node.is("ND_divide") && is_first) return {{divided(node.numbers(constant, 1)), fed}};
  if (node.is("ND_subtract") && is_first) return {{shifted(-node.numbers(constant, 0)), fed}};
  return std::nullopt;
}

}  // namespace patina
