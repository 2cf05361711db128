#include "fbx_records.h"

#include <algorithm>
#include <cstring>
#include <functional>
#include <vector>

#include "patina/core/text.h"

namespace patina {
namespace {

/// Takes a record's name, and its first few values as text.
using FbxVisitor = std::function<void(std::string_view name, const std::vector<std::string>& values)>;

void overwrite_all(std::string& bytes, std::string_view from, std::string_view to) {
  for (std::size_t at = bytes.find(from); at != std::string::npos; at = bytes.find(from, at + to.size())) {
    std::ranges::copy(to, bytes.begin() + static_cast<std::ptrdiff_t>(at));
  }
}

std::string_view take_fbx_bytes(std::string_view& bytes, std::uint64_t count) {
  const std::string_view taken = bytes.substr(0, count);
  bytes.remove_prefix(taken.size());
  return taken;
}

template <class Number>
Number take_fbx_number(std::string_view& bytes) {
  Number number{};
  const std::string_view taken = take_fbx_bytes(bytes, sizeof number);
  std::memcpy(&number, taken.data(), taken.size());
  return number;
}

/// A record's children follow its values, so reading straight on visits them all.
void visit_binary_records(std::string_view bytes, const FbxVisitor& visit) {
  take_fbx_bytes(bytes, 23);
  const bool is_wide = take_fbx_number<std::uint32_t>(bytes) >= 7500;
  while (!bytes.empty()) {
    take_fbx_bytes(bytes, is_wide ? 16 : 8);
    const std::uint64_t size = is_wide ? take_fbx_number<std::uint64_t>(bytes) : take_fbx_number<std::uint32_t>(bytes);
    const std::string_view name = take_fbx_bytes(bytes, take_fbx_number<std::uint8_t>(bytes));
    std::vector<std::string> values;
    for (std::string_view rest = take_fbx_bytes(bytes, size); !rest.empty();) {
      const char type = take_fbx_number<char>(rest);
      if (type == 'L') {
        values.push_back(std::to_string(take_fbx_number<std::int64_t>(rest)));
      } else if (type == 'D') {
        values.push_back(std::to_string(take_fbx_number<double>(rest)));
      } else if (type == 'S') {
        const std::string_view text = take_fbx_bytes(rest, take_fbx_number<std::uint32_t>(rest));
        values.emplace_back(text.substr(0, text.find('\0')));
      } else {
        break;
      }
    }
    visit(name, values);
  }
}

void visit_text_records(std::string_view text, const FbxVisitor& visit) {
  while (!text.empty()) {
    const std::string_view line = take_fbx_bytes(text, std::min(text.find('\n'), text.size()) + 1);
    const std::size_t colon = line.find(':');
    if (colon == std::string_view::npos) continue;
    std::vector<std::string> values = split(line.substr(colon + 1, 1000), ",{");
    for (std::string& value : values) {
      std::erase(value, '"');
      if (const std::size_t at = value.find("::"); at != std::string::npos) value.erase(0, at + 2);
    }
    visit(trim(line.substr(0, colon)), values);
  }
}

}  // namespace

void expose_fbx_visibility(std::string& bytes) {
  using namespace std::string_view_literals;
  // The label after the type takes up the difference in length.
  overwrite_all(bytes, "VisibilityS\x0a\0\0\0VisibilityS\0\0\0\0"sv, "VisibilityS\x06\0\0\0NumberS\x04\0\0\0    "sv);
  overwrite_all(bytes, R"("Visibility", "Visibility")", R"("Visibility", "Number"    )");
}

MorphWeights fbx_morph_weights(std::string_view bytes) {
  if (bytes.find("DeformPercent") == std::string_view::npos) return {};
  std::map<std::string, std::string> names;
  std::map<std::string, float> percents;
  std::multimap<std::string, std::string> parents;
  std::string object;
  const auto visit = [&](std::string_view name, const std::vector<std::string>& values) {
    if ((name == "Model" || name == "Geometry" || name == "Deformer") && values.size() > 1) {
      names[object = values[0]] = values[1];
    }
    if (name == "DeformPercent" && !values.empty()) percents[object] = std::strtof(values[0].c_str(), nullptr);
    if (name == "C" && values.size() > 2 && values[0] == "OO") parents.emplace(values[1], values[2]);
  };
  (bytes.starts_with("Kaydara FBX Binary") ? visit_binary_records : visit_text_records)(bytes, visit);

  MorphWeights weights;
  for (const auto& [shape, channel] : parents) {
    if (!percents.contains(channel)) continue;
    // A channel belongs to a deformer, that to a geometry, and that to nodes.
    std::vector<std::string> owners{channel};
    for (int step = 0; step < 3; ++step) {
      std::vector<std::string> above;
      for (const std::string& owner : owners) {
        for (auto [link, end] = parents.equal_range(owner); link != end; ++link) above.push_back(link->second);
      }
      owners = std::move(above);
    }
    // Assimp's versions name a target in these three ways.
    for (const std::string& target : {names[shape], names[channel], names[channel] + "." + names[shape]}) {
      for (const std::string& node : owners) weights[{names[node], target}] = percents[channel] / 100;
    }
  }
  return weights;
}

}  // namespace patina
