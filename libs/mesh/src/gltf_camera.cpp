// glTF 2.0, sections 3.5, 3.10 and 3.11. Assimp's versions disagree about a camera's field of view and drop the
// tangents of its animation, and a renderer should not have to load Assimp for a camera.
#include "patina/mesh/gltf_camera.h"

#include <Imath/ImathQuat.h>

#include <cstring>
#include <map>

#include "glb_format.h"
#include "patina/core/error.h"
#include "patina/core/files.h"
#include "patina/core/vectors.h"
#include "side_files.h"

namespace patina {
namespace {

using Imath::V4d;

std::string from_base64(std::string_view text) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string bytes;
  std::uint32_t bits = 0;
  int count = 0;
  for (const char letter : text.substr(0, text.find('='))) {
    bits = bits << 6 | static_cast<std::uint32_t>(digits.find(letter) & 63);
    count += 6;
    if (count >= 8) bytes += static_cast<char>(bits >> (count -= 8));
  }
  return bytes;
}

class GltfFile {
 public:
  GltfFile(const std::filesystem::path& file, std::string_view bytes, Journal& journal)
      : file_(file), journal_(journal) {
    chunks_ = bytes.starts_with(glb_magic) ? split_glb(bytes) : GlbChunks{bytes, {}};
    document = nlohmann::json::parse(chunks_.json, nullptr, false);
    if (!document.is_object()) fail("it is not a glTF file");
  }

  /// An accessor of up to four floats an element.
  std::vector<V4d> vectors(std::size_t index) {
    const nlohmann::json& accessor = document.at("accessors").at(index);
    if (accessor.at("componentType") != gltf_float) fail("its animation is quantised; export it with plain floats");
    const std::size_t size = accessor.at("type") == "SCALAR" ? 4 : accessor.at("type") == "VEC3" ? 12 : 16;
    const nlohmann::json& view = document.at("bufferViews").at(accessor.at("bufferView").get<std::size_t>());
    std::string_view bytes = accessor_bytes(accessor, view_bytes(view, buffer(view.at("buffer"))), size);
    std::vector<V4d> values;
    for (; !bytes.empty(); bytes.remove_prefix(size)) {
      V4f value(0);
      std::memcpy(static_cast<void*>(&value), bytes.data(), size);
      values.emplace_back(value);
    }
    return values;
  }

  nlohmann::json document;

 private:
  std::string_view buffer(std::size_t index) {
    const std::string uri = document.at("buffers").at(index).value("uri", "");
    if (uri.empty()) return chunks_.binary;
    std::string& bytes = buffers_[index];
    if (bytes.empty()) {
      bytes = uri.starts_with("data:") ? from_base64(std::string_view(uri).substr(uri.find(',') + 1))
                                       : read_file(file_.parent_path() / unescaped_uri(uri), journal_);
    }
    return bytes;
  }

  std::filesystem::path file_;
  Journal& journal_;
  GlbChunks chunks_;
  std::map<std::size_t, std::string> buffers_;
};

Imath::Quatd as_quaternion(const V4d& xyzw) {
  return Imath::Quatd(xyzw.w, xyzw.x, xyzw.y, xyzw.z).normalized();
}

/// A translation, a rotation or a scale through time. One that stands still has a single key.
struct Track {
  std::vector<double> seconds{0};
  std::vector<V4d> values;  ///< for a cubic spline, three a key: the tangent in, the value and the tangent out
  std::string interpolation = "STEP";
  bool is_rotation = false;

  V4d at(double time) const {
    const bool is_cubic = interpolation == "CUBICSPLINE";
    const auto value = [&](std::size_t key) { return values[is_cubic ? 3 * key + 1 : key]; };
    const std::size_t next = std::upper_bound(seconds.begin(), seconds.end(), time) - seconds.begin();
    if (next == 0) return value(0);
    if (next == seconds.size() || interpolation == "STEP") return value(next - 1);
    const double span = seconds[next] - seconds[next - 1];
    const double t = (time - seconds[next - 1]) / span;
    if (is_cubic) {
      return value(next - 1) + (value(next) - value(next - 1)) * (t * t * (3 - 2 * t)) +
             (values[3 * next - 1] * (1 - t) - values[3 * next] * t) * (span * t * (1 - t));
    }
    if (!is_rotation) return value(next - 1) * (1 - t) + value(next) * t;
    const Imath::Quatd turn = Imath::slerpShortestArc(as_quaternion(value(next - 1)), as_quaternion(value(next)), t);
    return {turn.v.x, turn.v.y, turn.v.z, turn.r};
  }
};

struct NodeMotion {
  Imath::M44d matrix;  ///< a node has this or the tracks
  std::map<std::string, Track> tracks;

  Imath::M44d at(double time) const {
    const auto xyz = [&](const char* path) {
      const V4d value = tracks.at(path).at(time);
      return V3d(value.x, value.y, value.z);
    };
    return matrix * Imath::M44d().setScale(xyz("scale")) * as_quaternion(tracks.at("rotation").at(time)).toMatrix44() *
           Imath::M44d().setTranslation(xyz("translation"));
  }
};

NodeMotion node_motion(GltfFile& gltf, std::size_t index) {
  const nlohmann::json& node = gltf.document.at("nodes").at(index);
  NodeMotion motion;
  for (int i = 0; i < 16 && node.contains("matrix"); ++i) motion.matrix[i / 4][i % 4] = node["matrix"].at(i);
  for (auto [path, value] :
       {std::pair("translation", V4d(0)), std::pair("rotation", V4d(0, 0, 0, 1)), std::pair("scale", V4d(1))}) {
    for (int k = 0; k < 4 && node.contains(path) && k < std::ssize(node[path]); ++k) value[k] = node[path].at(k);
    motion.tracks[path].values = {value};
  }
  for (const nlohmann::json& animation : gltf.document.value("animations", nlohmann::json::array())) {
    for (const nlohmann::json& channel : animation.at("channels")) {
      const std::string path = channel.at("target").at("path");
      if (channel["target"].value("node", SIZE_MAX) != index || !motion.tracks.contains(path)) continue;
      const nlohmann::json& sampler = animation.at("samplers").at(channel.at("sampler").get<std::size_t>());
      Track track{{}, gltf.vectors(sampler.at("output")), sampler.value("interpolation", "LINEAR"), path == "rotation"};
      for (const V4d& time : gltf.vectors(sampler.at("input"))) track.seconds.push_back(time.x);
      const std::size_t values_a_key = track.interpolation == "CUBICSPLINE" ? 3 : 1;
      if (track.seconds.empty() || track.values.size() != values_a_key * track.seconds.size()) {
        fail("an animation's keys and values don't match; export it again");
      }
      motion.tracks[path] = std::move(track);
    }
  }
  return motion;
}

std::optional<std::size_t> parent_node(const nlohmann::json& nodes, std::size_t child) {
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    for (const nlohmann::json& entry : nodes[i].value("children", nlohmann::json::array())) {
      if (entry == child) return i;
    }
  }
  return std::nullopt;
}

std::size_t camera_node(const nlohmann::json& document, const std::string& name) {
  const nlohmann::json nodes = document.value("nodes", nlohmann::json::array());
  std::vector<std::string> known;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (!nodes[i].contains("camera")) continue;
    known.push_back(nodes[i].value("name", ""));
    const nlohmann::json& camera = document.at("cameras").at(nodes[i]["camera"].get<std::size_t>());
    if (name.empty() || name == known.back() || name == camera.value("name", "")) return i;
  }
  if (known.empty()) fail("it has no camera; export it again with its cameras");
  fail("{}", unknown_name("camera", name, known));
}

GltfCamera find_camera(GltfFile& gltf, const std::string& name) {
  const std::size_t index = camera_node(gltf.document, name);
  const nlohmann::json& nodes = gltf.document["nodes"];
  const nlohmann::json& stored = gltf.document["cameras"][nodes[index]["camera"].get<std::size_t>()];
  GltfCamera camera;
  camera.name = nodes[index].value("name", stored.value("name", ""));
  if (stored.at("type") == "orthographic") {
    camera.orthographic_height = 2 * std::abs(stored.at("orthographic").at("ymag").get<double>());
    camera.aspect_ratio = 2 * std::abs(stored["orthographic"].at("xmag").get<double>()) / camera.orthographic_height;
  } else {
    camera.vertical_fov_radians = stored.at("perspective").at("yfov");
    if (stored["perspective"].contains("aspectRatio")) camera.aspect_ratio = stored["perspective"]["aspectRatio"];
  }
  if (camera.orthographic_height == 0 && !(camera.vertical_fov_radians > 0 && camera.vertical_fov_radians < pi)) {
    fail("camera '{}' has no field of view between 0 and 180 degrees", camera.name);
  }

  std::vector<NodeMotion> chain;
  std::vector<double> key_times;
  for (std::optional<std::size_t> node = index; node; node = parent_node(nodes, *node)) {
    if (chain.size() == nodes.size()) fail("a node is its own parent; export it again");
    for (const auto& [path, track] : chain.emplace_back(node_motion(gltf, *node)).tracks) {
      if (track.seconds.size() > 1) key_times.insert(key_times.end(), {track.seconds.front(), track.seconds.back()});
    }
  }
  if (!key_times.empty()) {
    camera.first_second = *std::min_element(key_times.begin(), key_times.end());
    camera.last_second = *std::max_element(key_times.begin(), key_times.end());
  }
  camera.camera_to_source = [chain](double seconds) {
    Imath::M44d matrix;
    for (const NodeMotion& motion : chain) matrix *= motion.at(seconds);
    return matrix;
  };
  return camera;
}

}  // namespace

GltfCamera read_gltf_camera(const std::filesystem::path& file, const std::string& name, Journal& journal) {
  const std::string bytes = read_file(file, journal);
  try {
    GltfFile gltf(file, bytes, journal);
    return find_camera(gltf, name);
  } catch (const Error& error) {
    fail("{}: {}", file.string(), error.what());
  } catch (const nlohmann::json::exception& error) {
    fail("{}: not valid glTF ({}); export it again", file.string(), error.what());
  }
}

}  // namespace patina
