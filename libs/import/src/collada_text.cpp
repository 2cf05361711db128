#include "collada_text.h"

#include <fmt/ranges.h>

#include <charconv>
#include <optional>

#include "far_offset.h"
#include "patina/core/error.h"
#include "patina/core/text.h"
#include "polygons.h"

namespace patina {
namespace {

/// A tag, and the text that follows it.
struct XmlPiece {
  std::string_view tag;
  std::string text;
  std::string before{};  ///< to be put in front of the tag
  bool is_dropped = false;

  /// `name` has a slash in front for a closing tag.
  bool is(std::string_view name) const {
    return tag.substr(1).starts_with(name) && tag.find_first_of(" \t\r\n/>", 2) == name.size() + 1;
  }
  bool is_empty() const { return tag.ends_with("/>"); }

  /// Without the # of a reference.
  std::string attribute(std::string_view name) const {
    for (std::size_t at = tag.find(name, 1); at != std::string_view::npos; at = tag.find(name, at + 1)) {
      std::string_view rest = trim(tag.substr(at + name.size()));
      if (tag[at - 1] > ' ' || !rest.starts_with('=') || (rest = trim(rest.substr(1))).size() < 2) continue;
      rest = rest.substr(1, rest.find(rest[0], 1) - 1);
      return std::string(rest.substr(rest.starts_with('#') ? 1 : 0));
    }
    return "";
  }
};

/// Assimp misreads white space round a list, so that is left out.
std::vector<XmlPiece> xml_pieces(std::string_view xml) {
  std::vector<XmlPiece> pieces;
  for (std::size_t start = xml.find('<'); start != std::string_view::npos;) {
    const std::size_t end = std::min(xml.find('>', start), xml.size() - 1) + 1;
    const std::size_t next = xml.find('<', end);
    pieces.push_back({xml.substr(start, end - start), std::string(trim(xml.substr(end, next - end)))});
    start = next;
  }
  return pieces;
}

std::vector<double> listed_numbers(std::string_view text, std::size_t most = SIZE_MAX) {
  std::vector<double> numbers;
  for (text = trim(text); !text.empty() && numbers.size() < most;) {
    std::from_chars(text.begin() + (text[0] == '+' ? 1 : 0), text.end(), numbers.emplace_back());
    text = trim(text.substr(std::min(text.find_first_of(" \t\r\n"), text.size())));
  }
  return numbers;
}

/// The list of positions of each geometry, by its id.
std::map<std::string, XmlPiece*> position_lists(std::vector<XmlPiece>& pieces) {
  std::map<std::string, XmlPiece*> sources;
  std::map<std::string, XmlPiece*> lists;
  std::string geometry;
  std::string source;
  for (XmlPiece& piece : pieces) {
    if (piece.is("geometry")) geometry = piece.attribute("id");
    if (piece.is("source")) source = piece.attribute("id");
    if (piece.is("float_array")) sources[source] = &piece;
    if (piece.is("input") && piece.attribute("semantic") == "POSITION" && sources.contains(piece.attribute("source"))) {
      lists[geometry] = sources[piece.attribute("source")];
    }
  }
  return lists;
}

/// The outline and the holes of a `<ph>` as one `<p>`. A corner is `stride` numbers, of which one is its vertex.
std::string joined_outline(const std::vector<std::vector<double>>& lists, std::size_t stride, std::size_t vertex_offset,
                           const std::vector<double>& positions) {
  std::vector<std::span<const double>> corners;
  std::vector<V3d> points;
  std::vector<std::vector<std::uint32_t>> loops;
  for (const std::vector<double>& list : lists) {
    loops.emplace_back();
    for (std::size_t at = 0; at + stride <= list.size(); at += stride) {
      const double first = 3 * list[at + vertex_offset];
      if (!(first >= 0 && first + 3 <= static_cast<double>(positions.size()))) {
        fail("a polygon with holes has a vertex that is not there; export the mesh again");
      }
      const double* point = &positions[static_cast<std::size_t>(first)];
      loops.back().push_back(points.size());
      points.emplace_back(point[0], point[1], point[2]);
      corners.emplace_back(&list[at], stride);
    }
  }
  std::string text;
  for (const std::uint32_t corner : join_holes(std::move(loops), points)) {
    text += fmt::format("{}{:.0f}", text.empty() ? "" : " ", fmt::join(corners[corner], " "));
  }
  return "<p>" + text + "</p>";
}

void mend_holes(std::vector<XmlPiece>& pieces, const std::map<std::string, XmlPiece*>& lists) {
  std::string geometry;
  std::vector<double> positions;
  std::size_t stride = 1;
  std::size_t vertex_offset = 0;
  std::optional<std::vector<std::vector<double>>> loops;
  for (XmlPiece& piece : pieces) {
    if (piece.is("geometry")) geometry = piece.attribute("id");
    if (piece.is("geometry")) positions.clear();
    if (piece.is("polygons")) std::tie(stride, vertex_offset) = std::pair(1, 0);
    if (piece.is("input")) {
      const std::size_t offset = std::strtoul(piece.attribute("offset").c_str(), nullptr, 10) % 256;
      stride = std::max(stride, offset + 1);
      if (piece.attribute("semantic") == "VERTEX") vertex_offset = offset;
    }
    if (piece.is("ph")) loops.emplace();
    if (!loops) continue;
    piece.is_dropped = true;
    if (piece.is("p") || piece.is("h")) loops->push_back(listed_numbers(piece.text));
    if (!piece.is("/ph")) continue;
    if (positions.empty() && lists.contains(geometry)) positions = listed_numbers(lists.at(geometry)->text);
    piece.before = joined_outline(*loops, stride, vertex_offset, positions);
    loops.reset();
  }
}

/// Takes a `far_offset` off some points, and returns it. Point i has its X at `first + 3 i`, and Y and Z `step` apart.
V3d take_far_offset(std::string& text, std::size_t first, std::size_t step) {
  const std::vector<double> head = listed_numbers(text, first + 2 * step + 1);
  if (head.size() <= first + 2 * step) return V3d(0);
  const V3d offset = far_offset(V3d(head[first], head[first + step], head[first + 2 * step]));
  if (offset == V3d(0)) return offset;
  std::vector<double> numbers = listed_numbers(text);
  for (std::size_t at = first; at + 2 * step < numbers.size(); at += 3 * step) {
    for (int axis = 0; axis < 3; ++axis) numbers[at + axis * step] -= offset[axis];
  }
  text = fmt::format("{}", fmt::join(numbers, " "));
  return offset;
}

/// Vertices and nodes at survey coordinates are brought near the origin, and a node round them takes them back.
void mend_far_places(std::vector<XmlPiece>& pieces, const std::map<std::string, XmlPiece*>& lists) {
  // A node round a skin wouldn't move it, and an animation would move a node again.
  const auto has = [&](const char* name) {
    return std::ranges::any_of(pieces, [&](const XmlPiece& p) { return p.is(name); });
  };
  if (has("controller") || has("channel")) return;
  std::map<std::string, V3d> offsets;
  for (const auto& [geometry, list] : lists) offsets[geometry] = take_far_offset(list->text, 0, 1);

  struct OpenElement {
    std::string name;
    bool is_wrapped = false;
  };
  std::vector<OpenElement> open{{}};
  const auto wrap = [&](XmlPiece& piece, const std::string& name, const V3d& offset) {
    open.back().is_wrapped = offset != V3d(0);
    if (!open.back().is_wrapped) return;
    const char quote = name.find('"') == std::string::npos ? '"' : '\'';
    piece.before += fmt::format("<node name={0}{1}{0}><translate>{2} {3} {4}</translate>", quote, name, offset.x,
                                offset.y, offset.z);
  };
  for (std::size_t i = 0; i + 1 < pieces.size(); ++i) {
    XmlPiece& piece = pieces[i];
    if (piece.is("node")) {
      open.push_back({piece.attribute("name").empty() ? piece.attribute("id") : piece.attribute("name")});
      XmlPiece& next = pieces[i + 1];
      if (next.is("translate")) wrap(piece, open.back().name + "_place", take_far_offset(next.text, 0, 1));
      if (next.is("matrix")) wrap(piece, open.back().name + "_place", take_far_offset(next.text, 3, 4));
    } else if (piece.is("instance_geometry")) {
      open.push_back({open.back().name});
      wrap(piece, open.back().name, offsets.try_emplace(piece.attribute("url"), 0).first->second);
    }
    const bool closes = piece.is("/node") || piece.is("/instance_geometry") ||
                        (piece.is_empty() && (piece.is("node") || piece.is("instance_geometry")));
    if (!closes || open.size() < 2) continue;
    if (open.back().is_wrapped) piece.text += "</node>";
    open.pop_back();
  }
}

BindShapes blender_bind_shapes(const std::vector<XmlPiece>& pieces) {
  const auto tool = std::ranges::find_if(pieces, [](const XmlPiece& piece) { return piece.is("authoring_tool"); });
  if (tool == pieces.end() || !tool->text.starts_with("Blender ") || tool->text < "Blender 2.79") return {};
  BindShapes by_controller;
  BindShapes by_node;
  std::string owner;
  for (const XmlPiece& piece : pieces) {
    if (piece.is("controller")) owner = piece.attribute("id");
    if (piece.is("node")) owner = piece.attribute("name");
    if (piece.is("instance_controller")) by_node[owner] = by_controller[piece.attribute("url")];
    if (!piece.is("bind_shape_matrix")) continue;
    const std::vector<double> numbers = listed_numbers(piece.text, 16);
    for (unsigned i = 0; i < numbers.size(); ++i) by_controller[owner][i / 4][i % 4] = static_cast<float>(numbers[i]);
  }
  return by_node;
}

}  // namespace

BindShapes mend_collada(std::string& xml) {
  std::vector<XmlPiece> pieces = xml_pieces(xml);
  const std::map<std::string, XmlPiece*> lists = position_lists(pieces);
  mend_holes(pieces, lists);
  mend_far_places(pieces, lists);
  BindShapes shapes = blender_bind_shapes(pieces);

  std::string plain;
  plain.reserve(xml.size());
  for (const XmlPiece& piece : pieces) {
    plain += piece.before;
    if (piece.is_dropped) continue;
    plain += piece.tag;
    // Assimp needs a camera's name, and a skin's matrix. A skin's own comes later, if it has one.
    if (piece.is("camera") && !piece.is_empty() && piece.attribute("name").empty()) {
      plain.insert(plain.size() - 1, R"( name="camera")");
    }
    if (piece.is("skin") && !piece.is_empty()) {
      plain += "<bind_shape_matrix>1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</bind_shape_matrix>";
    }
    plain += piece.text;
  }
  xml = std::move(plain);
  return shapes;
}

void place_bind_shapes(const BindShapes& shapes, aiScene& scene) {
  for (const auto& [name, shape] : shapes) {
    const aiNode* node = scene.mRootNode->FindNode(name.c_str());
    if (node == nullptr || node == scene.mRootNode || shape.Determinant() == 0) continue;
    aiMatrix4x4 parents;
    for (const aiNode* above = node->mParent; above != scene.mRootNode; above = above->mParent) {
      parents = above->mTransformation * parents;
    }
    for (const unsigned mesh : std::span(node->mMeshes, node->mNumMeshes)) {
      for (aiBone* bone : std::span(scene.mMeshes[mesh]->mBones, scene.mMeshes[mesh]->mNumBones)) {
        bone->mOffsetMatrix *= aiMatrix4x4(shape).Inverse() * parents * shape;
      }
    }
  }
}

}  // namespace patina
