#include "carried_header.h"

namespace patina {
namespace {

/// Each new name goes just over the one that it follows in `more`.
void merge_names(std::vector<std::string>& names, const std::vector<std::string>& more) {
  std::ptrdiff_t next = 0;
  for (const std::string& name : more) {
    auto place = std::ranges::find(names, name);
    if (place == names.end()) place = names.insert(names.begin() + next, name);
    next = place - names.begin() + 1;
  }
}

/// An instance with another's texels has that one's marks too.
Imath::M44d frame_of_marks(const ThicknessHeader& header, MappedMesh source, std::size_t part) {
  const std::vector<Part>& parts = source.mesh.parts;
  const int owner = parts[part].shares_with;
  if (owner < 0) return rest_frame(header, source.map.header, part);
  return parts[part].placement.inverse() * parts[owner].placement * rest_frame(header, source.map.header, owner);
}

V3f down_in(const Imath::M44d& frame) {
  V3d down;
  frame.multDirMatrix(V3d(0, -1, 0), down);
  return V3f(down.normalized());
}

/// The way that a part's tails and streaks hang, which a fall doesn't change.
V3f down_of_marks(const ThicknessHeader& header, MappedMesh source, std::size_t part) {
  const int owner = source.mesh.parts[part].shares_with;
  const std::size_t own = owner < 0 ? part : static_cast<std::size_t>(owner);
  return own < header.rest_downs.size() ? header.rest_downs[own] : down_in(rest_frame(header, source.map.header, own));
}

}  // namespace

ThicknessHeader carried_header(const ThicknessHeader& header, MappedMesh source, MappedMesh target,
                               const MeshMatch& match, Journal& journal) {
  if (header.stacks.size() != source.mesh.parts.size()) fail("the thickness map's parts are not the surface's");
  ThicknessHeader carried = header;
  carried.stacks.assign(match.parts.size(), {});
  carried.rest_frames.clear();
  carried.rest_downs.clear();
  for (std::size_t part = 0; part < match.parts.size(); ++part) {
    const PartMatch& own = match.parts[part];
    if (own.donors.empty()) {
      carried.rest_frames.push_back(baked_rest_frame(target.map.header, part));
      carried.rest_downs.push_back(down_in(carried.rest_frames.back()));
      continue;
    }
    const std::size_t main = own.donors[0].part;
    carried.rest_frames.push_back(own.to_source * frame_of_marks(header, source, main));
    carried.rest_downs.push_back(down_of_marks(header, source, main));
    Stack& stack = carried.stacks[part] = header.stacks[main];
    const PartInfo& info = target.map.header.parts[part];
    for (const Donor& donor : std::span(own.donors).subspan(1)) {
      const Stack& other = header.stacks[donor.part];
      merge_names(stack.layers, other.layers);
      merge_names(stack.marks, other.marks);
      if (other.base == stack.base) continue;
      journal.warn(fmt::format(
          "'{}' gets the base of '{}', though {:.0f}% of it lies on '{}', which has another; give "
          "those faces a material of their own",
          info.object, source.mesh.parts[main].object, 100 * donor.share, source.mesh.parts[donor.part].object));
    }
    if (stack.keeps_look && source.map.header.parts[main].textured && !info.textured) {
      journal.warn(fmt::format("the layers lay on the colours of '{}', and '{}' has no texture; bake its colours first",
                               source.mesh.parts[main].object, info.object));
    }
  }
  const auto is_upright = [](const V3f& down, const Imath::M44d& frame) {
    return down.equalWithAbsError(down_in(frame), 1e-5F);
  };
  if (std::ranges::equal(carried.rest_downs, carried.rest_frames, is_upright)) carried.rest_downs.clear();

  // A share of the pattern size stays the same share of the object.
  const auto matched = std::ranges::find_if(match.parts, [](const PartMatch& part) { return !part.donors.empty(); });
  const auto size = carried.parameters.find("pattern-size");
  if (matched != match.parts.end() && size != carried.parameters.end() && std::abs(matched->scale() - 1) > 1e-4) {
    size->second = format_value(Length{parse<Length>(size->second).metres / matched->scale()});
  }
  return carried;
}

}  // namespace patina
