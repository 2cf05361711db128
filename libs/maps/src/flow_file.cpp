#include <Imath/half.h>
#include <OpenEXR/IexBaseExc.h>
#include <OpenEXR/ImfChannelList.h>
#include <OpenEXR/ImfFloatAttribute.h>
#include <OpenEXR/ImfHeader.h>
#include <OpenEXR/ImfIntAttribute.h>
#include <OpenEXR/ImfMatrixAttribute.h>
#include <OpenEXR/ImfPartType.h>
#include <OpenEXR/ImfStdIO.h>

#include <cstring>
#include <sstream>

#include "exr_chunks.h"
#include "patina/core/error.h"
#include "patina/core/parallel.h"
#include "patina/maps/flow_graph.h"

namespace patina {
namespace {

constexpr int flow_row = 2048;

/// A node as a pixel. An outlet is how many nodes further on it is, which packs better than its number.
struct FlowPixel {
  std::array<std::uint32_t, 3> cube;
  std::uint32_t part;
  std::array<std::uint32_t, 4> outlets;
  std::array<Imath::half, 4> shares;
  std::array<Imath::half, 3> normal;
  Imath::half area;
  Imath::half run;
  Imath::half drying;
};

/// Calls `visit(name, type, address)` for each channel of a pixel.
template <class Visit>
void for_each_flow_channel(FlowPixel& pixel, Visit visit) {
  for (int axis = 0; axis < 3; ++axis) {
    visit(fmt::format("cube.{}", "XYZ"[axis]), Imf::UINT, &pixel.cube[axis]);
    visit(fmt::format("normal.{}", "XYZ"[axis]), Imf::HALF, &pixel.normal[axis]);
  }
  for (std::size_t i = 0; i < pixel.outlets.size(); ++i) {
    visit(fmt::format("outlet_{}.Y", i), Imf::UINT, &pixel.outlets[i]);
    visit(fmt::format("share_{}.Y", i), Imf::HALF, &pixel.shares[i]);
  }
  visit("part.Y", Imf::UINT, &pixel.part);
  visit("area.Y", Imf::HALF, &pixel.area);
  visit("run.Y", Imf::HALF, &pixel.run);
  visit("drying.Y", Imf::HALF, &pixel.drying);
}

struct RunPixel {
  std::array<float, 3> position;
  std::uint32_t key;
  std::array<Imath::half, 3> normal;
  Imath::half half_width;  ///< in sides of a cube
  Imath::half strength;
};

template <class Visit>
void for_each_flow_channel(RunPixel& pixel, Visit visit) {
  for (int axis = 0; axis < 3; ++axis) {
    visit(fmt::format("position.{}", "XYZ"[axis]), Imf::FLOAT, &pixel.position[axis]);
    visit(fmt::format("normal.{}", "XYZ"[axis]), Imf::HALF, &pixel.normal[axis]);
  }
  visit("key.Y", Imf::UINT, &pixel.key);
  visit("half_width.Y", Imf::HALF, &pixel.half_width);
  visit("strength.Y", Imf::HALF, &pixel.strength);
}

/// One part of the file: a list, row by row.
template <class Pixel>
struct PixelList {
  struct Field {
    std::string name;
    Imf::PixelType type;
    char* first;  ///< in the first pixel

    void copy(const void* from, void* to) const {
      type == Imf::HALF ? std::memcpy(to, from, 2) : std::memcpy(to, from, 4);
    }
  };

  explicit PixelList(std::size_t size)
      : count(static_cast<int>(size)), pixels(static_cast<std::size_t>(rows()) * flow_row) {}

  /// Deflate packs at most about a thousand to one, which bounds what `file_bytes` can hold.
  static PixelList read(Imf::MultiPartInputFile& file, int part, const char* count_name, std::size_t file_bytes) {
    const int count = file.header(part).typedAttribute<Imf::IntAttribute>(count_name).value();
    if (count < 0 || static_cast<std::size_t>(count) > 25 * file_bytes ||
        file.header(part).dataWindow() != Imath::Box2i({0, 0}, {flow_row - 1, count / flow_row})) {
      fail("its flow has a wrong size");
    }
    PixelList list(count);
    const std::vector<Field> fields = list.fields();
    if (!(file.header(part).channels() == list.channels())) fail("its flow has wrong channels");
    read_exr(file, part, [&](const ExrBand& band) {
      const auto take_row = [&](int row) {
        std::array<std::uint32_t, flow_row> bits{};
        for (std::size_t channel = 0; channel < fields.size(); ++channel) {
          band.get(band.top + row, channel, bits);
          for (int x = 0; x < flow_row; ++x)
            fields[channel].copy(&bits[x], list.address(fields[channel], x, band.top + row));
        }
      };
      parallel_for(band.bottom - band.top, take_row, 4);
    });
    return list;
  }

  ExrPart part(const char* name, const char* count_name, Imf::Compression compression) {
    Imf::Header header(Imath::Box2i({0, 0}, {flow_row - 1, 0}), Imath::Box2i({0, 0}, {flow_row - 1, rows() - 1}));
    header.setName(name);
    header.setType(Imf::SCANLINEIMAGE);
    header.compression() = compression;
    header.insert(count_name, Imf::IntAttribute(count));
    header.channels() = channels();
    return {header, [this, fields = fields()](int y, std::size_t channel, RowBits bits) {
              std::ranges::fill(bits, 0);
              for (int x = 0; x < flow_row; ++x) fields[channel].copy(address(fields[channel], x, y), &bits[x]);
            }};
  }

  /// In the order of their names, as a file has them.
  std::vector<Field> fields() {
    std::vector<Field> all;
    for_each_flow_channel(pixels.front(), [&](const std::string& name, Imf::PixelType type, void* first) {
      all.push_back({name, type, static_cast<char*>(first)});
    });
    std::ranges::sort(all, {}, &Field::name);
    return all;
  }

  Imf::ChannelList channels() {
    Imf::ChannelList list;
    for (const Field& field : fields()) list.insert(field.name, Imf::Channel(field.type));
    return list;
  }

  static char* address(const Field& field, int x, int y) {
    return field.first + (static_cast<std::size_t>(y) * flow_row + x) * sizeof(Pixel);
  }

  int rows() const { return count / flow_row + 1; }

  int count;
  std::vector<Pixel> pixels;
};

/// To a whole number of steps, which a half float holds exactly and which packs well.
float in_steps(float value, float steps) {
  return std::round(value * steps) / steps;
}

FlowPixel pixel_of(const FlowNode& node, std::uint32_t number) {
  FlowPixel pixel{};
  for (int axis = 0; axis < 3; ++axis) {
    pixel.cube[axis] = node.cube[axis];
    pixel.normal[axis] = in_steps(node.normal[axis], 16);
  }
  // Rounding the running total keeps the shares' sum.
  float total = 0;
  for (std::size_t i = 0; i < node.outlets.size() && node.outlets[i].node != no_flow_node; ++i) {
    pixel.outlets[i] = node.outlets[i].node - number;
    pixel.shares[i] = in_steps(total + node.outlets[i].share, 1024) - in_steps(total, 1024);
    total += node.outlets[i].share;
  }
  pixel.part = node.part;
  pixel.area = Imath::half(std::min(node.area, 1e4F)).round(4);
  pixel.run = Imath::half(std::min(node.run, 1e4F)).round(4);
  pixel.drying = Imath::half(std::min(node.drying, 1e4F)).round(4);
  return pixel;
}

FlowNode node_of(const FlowPixel& pixel, std::uint32_t number) {
  FlowNode node{.cube = Imath::V3i(pixel.cube[0], pixel.cube[1], pixel.cube[2]),
                .normal = {pixel.normal[0], pixel.normal[1], pixel.normal[2]},
                .part = static_cast<std::uint16_t>(pixel.part),
                .area = pixel.area,
                .run = pixel.run,
                .drying = pixel.drying};
  for (std::size_t i = 0; i < node.outlets.size() && pixel.outlets[i] != 0; ++i) {
    node.outlets[i] = {pixel.outlets[i] + number, pixel.shares[i]};
  }
  return node;
}

bool is_sound(const FlowNode& node, std::size_t count) {
  float total = 0;
  for (const Outlet& outlet : node.outlets) {
    if (!(outlet.share >= 0) || (outlet.node != no_flow_node && outlet.node >= count)) return false;
    total += outlet.share;
  }
  return total <= 1 && node.area >= 0 && node.run >= 0 && node.drying >= 0 &&
         std::isfinite(node.area + node.run + node.drying + node.normal.length2());
}

RunPixel pixel_of(const RunPoint& point, float cube_m) {
  RunPixel pixel{};
  pixel.key = point.key;
  pixel.half_width = Imath::half(std::clamp(point.half_width_m / cube_m, 1e-4F, 1e4F)).round(5);
  pixel.strength = Imath::half(point.strength).round(5);
  const float step_m = std::exp2(std::floor(std::log2(pixel.half_width * cube_m / 8)));
  for (int axis = 0; axis < 3; ++axis) {
    pixel.position[axis] = in_steps(point.position[axis], 1 / step_m);
    pixel.normal[axis] = in_steps(point.normal[axis], 32);
  }
  return pixel;
}

RunPoint point_of(const RunPixel& pixel, float cube_m) {
  return {{pixel.position[0], pixel.position[1], pixel.position[2]},
          {pixel.normal[0], pixel.normal[1], pixel.normal[2]},
          pixel.half_width * cube_m,
          pixel.strength,
          pixel.key};
}

bool is_sound(const RunPoint& point) {
  return point.half_width_m > 0 && point.strength >= 0 && point.strength <= 1 &&
         std::isfinite(point.position.length2() + point.normal.length2() + point.half_width_m);
}

}  // namespace

void round_as_stored(FlowGraph& flow) {
  parallel_for(flow.nodes.size(), [&](std::uint32_t i) { flow.nodes[i] = node_of(pixel_of(flow.nodes[i], i), i); });
  parallel_for(flow.runs.size(),
               [&](std::size_t i) { flow.runs[i] = point_of(pixel_of(flow.runs[i], flow.cube_m), flow.cube_m); });
}

std::string encode_flow(const FlowGraph& flow) {
  PixelList<FlowPixel> nodes(flow.nodes.size());
  parallel_for(flow.nodes.size(), [&](std::uint32_t i) { nodes.pixels[i] = pixel_of(flow.nodes[i], i); });
  PixelList<RunPixel> runs(flow.runs.size());
  parallel_for(flow.runs.size(), [&](std::size_t i) { runs.pixels[i] = pixel_of(flow.runs[i], flow.cube_m); });

  std::array parts{nodes.part("nodes", "patina:node_count", Imf::PXR24_COMPRESSION),
                   runs.part("runs", "patina:point_count", Imf::ZIP_COMPRESSION)};
  parts[0].header.insert("patina:cube", Imf::FloatAttribute(flow.cube_m));
  parts[0].header.insert("patina:to_cubes", Imf::M44fAttribute(flow.to_cubes));
  std::ostringstream stream;
  write_exr(stream, parts);
  return stream.str();
}

FlowGraph decode_flow(std::string_view bytes) try {
  Imf::StdISStream stream;
  stream.str(std::string(bytes));
  Imf::MultiPartInputFile file(stream);
  FlowGraph flow{file.header(0).typedAttribute<Imf::M44fAttribute>("patina:to_cubes").value(),
                 file.header(0).typedAttribute<Imf::FloatAttribute>("patina:cube").value(),
                 {}};
  if (!(flow.cube_m > 0)) fail("its flow has a wrong size");
  const auto nodes = PixelList<FlowPixel>::read(file, 0, "patina:node_count", bytes.size());
  flow.nodes.resize(nodes.count);
  parallel_for(flow.nodes.size(), [&](std::uint32_t i) {
    flow.nodes[i] = node_of(nodes.pixels[i], i);
    if (!is_sound(flow.nodes[i], flow.nodes.size())) fail("a node of its flow is out of range");
  });
  // Format version 2 has no runs.
  if (file.parts() == 1) return flow;
  const auto runs = PixelList<RunPixel>::read(file, 1, "patina:point_count", bytes.size());
  flow.runs.resize(runs.count);
  parallel_for(flow.runs.size(), [&](std::size_t i) {
    flow.runs[i] = point_of(runs.pixels[i], flow.cube_m);
    if (!is_sound(flow.runs[i])) fail("a run of its flow is out of range");
  });
  return flow;
} catch (const Iex::BaseExc&) {
  fail("its flow can't be read");
}

}  // namespace patina
