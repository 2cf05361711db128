#include "ply_elements.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>

#include "patina/core/error.h"
#include "patina/core/text.h"
#include "patina/core/text_reading.h"

namespace patina {
namespace {

enum class PlyEncoding { ascii, little_endian, big_endian };

struct PlyCursor {
  std::string_view rest;
  PlyEncoding encoding = PlyEncoding::ascii;
};

[[noreturn]] void fail_short_ply() {
  fail("the file is cut short, or holds fewer items than its header says");
}

double take_text_number(std::string_view& rest) {
  rest.remove_prefix(std::min(rest.find_first_not_of(" \t\r\n+"), rest.size()));
  if (rest.empty()) fail_short_ply();
  const std::string_view word = rest.substr(0, rest.find_first_of(" \t\r\n"));
  rest.remove_prefix(word.size());
  const std::optional<double> value = read_number(word);
  if (!value) fail("'{}' is not a number", word.substr(0, 20));
  return *value;
}

template <class T>
double take_number(PlyCursor& cursor) {
  if (cursor.encoding == PlyEncoding::ascii) return take_text_number(cursor.rest);
  if (cursor.rest.size() < sizeof(T)) fail_short_ply();
  std::array<char, sizeof(T)> bytes{};
  cursor.rest.remove_prefix(cursor.rest.copy(bytes.data(), sizeof(T)));
  if (cursor.encoding == PlyEncoding::big_endian) std::reverse(bytes.begin(), bytes.end());
  return static_cast<double>(std::bit_cast<T>(bytes));
}

struct PlyType {
  std::string_view name;
  std::string_view sized_name;
  double (*take)(PlyCursor&);
  double full_scale;
};

constexpr std::array<PlyType, 8> ply_types{{{"char", "int8", take_number<std::int8_t>, 127},
                                            {"uchar", "uint8", take_number<std::uint8_t>, 255},
                                            {"short", "int16", take_number<std::int16_t>, 32767},
                                            {"ushort", "uint16", take_number<std::uint16_t>, 65535},
                                            {"int", "int32", take_number<std::int32_t>, 255},
                                            {"uint", "uint32", take_number<std::uint32_t>, 255},
                                            {"float", "float32", take_number<float>, 1},
                                            {"double", "float64", take_number<double>, 1}}};

const PlyType& ply_type(const std::string& name) {
  for (const PlyType& type : ply_types) {
    if (name == type.name || name == type.sized_name) return type;
  }
  fail("its header has the unknown type '{}'", name);
}

struct PlyProperty {
  PlyColumn* column;
  const PlyType* type;
  const PlyType* length_type;  ///< null unless it is a list
};

struct PlyElement {
  std::string name;
  double count;
  std::vector<PlyProperty> properties;
};

std::vector<PlyElement> take_header(PlyCursor& cursor, PlyContent& content) {
  std::vector<PlyElement> elements;
  while (true) {
    const std::size_t end = cursor.rest.find('\n');
    if (end == std::string_view::npos) fail_short_ply();
    const std::string_view line = trim(cursor.rest.substr(0, end));
    cursor.rest.remove_prefix(end + 1);
    if (line == "end_header") return elements;
    constexpr std::string_view texture_comment = "comment texturefile ";
    if (lower_case(line).starts_with(texture_comment)) {
      content.texture_files.emplace_back(trim(line.substr(texture_comment.size())));
    }
    std::vector<std::string> words = split(lower_case(line), " \t");
    std::erase(words, "");
    if (words.size() < 3) continue;
    if (words[0] == "format" && words[1] != "ascii") {
      cursor.encoding = words[1] == "binary_big_endian" ? PlyEncoding::big_endian : PlyEncoding::little_endian;
    } else if (words[0] == "element") {
      std::string_view count = words[2];
      elements.push_back({words[1], take_text_number(count), {}});
    } else if (words[0] == "property" && !elements.empty()) {
      const std::string name = elements.back().name + '.' + words.back();
      if (content.columns.contains(name)) fail("its header has the property {} twice", name);
      const PlyType& type = ply_type(words[words.size() - 2]);
      PlyColumn& column = content.columns[name];
      column.full_scale = type.full_scale;
      elements.back().properties.push_back({&column, &type, words[1] == "list" ? &ply_type(words[2]) : nullptr});
    }
  }
}

}  // namespace

PlyContent parse_ply(std::string_view bytes) {
  if (lower_case(bytes.substr(0, 3)) != "ply") fail("not a PLY mesh, as it doesn't begin with 'ply'");
  PlyContent content;
  PlyCursor cursor{bytes};
  const auto as_count = [&](double count) {
    if (!(count >= 0 && count <= static_cast<double>(cursor.rest.size()))) fail_short_ply();
    return static_cast<std::uint32_t>(count);
  };
  for (const PlyElement& element : take_header(cursor, content)) {
    for (std::uint32_t left = as_count(element.count); left > 0; --left) {
      for (const auto& [column, type, length_type] : element.properties) {
        std::uint32_t length = 1;
        if (length_type != nullptr) length = column->lengths.emplace_back(as_count(length_type->take(cursor)));
        for (; length > 0; --length) column->values.push_back(type->take(cursor));
      }
    }
  }
  return content;
}

}  // namespace patina
