#pragma once

#include "patina/maps/thickness_map.h"
#include "patina/mesh/mesh.h"

namespace patina {

struct TransferOptions {
  PatternLength max_distance = PatternLength::percent(2);

  void declare(Parameters& p);
};

/// A prepared mesh, and a surface map of it.
struct MappedMesh {
  const Mesh& mesh;
  const SurfaceMap& map;
};

/// Carries layers from one surface map to another of the same object: the same mesh in any pose, or another mesh that
/// lies on it, such as a lower level of detail. Make one for a pair of maps, and call it for each age.
class Transfer {
 public:
  /// Finds where each site of `onto` is on `from`. Throws, with their distance, if the meshes don't lie on each other.
  /// Both must outlive it.
  Transfer(MappedMesh from, MappedMesh onto, const TransferOptions& options, Journal& journal);
  ~Transfer();
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;

  /// Whether a channel of either surface map is needed here.
  static bool needs_channel(std::string_view channel);

  /// The surface's path and hash, and the job's hash, are left as they were.
  ThicknessHeader carry(const ThicknessHeader& header) const;
  /// All state, and the finer mesh's shape.
  ThicknessMap carry(const ThicknessMap& layers) const;
  /// A value for each site, such as a baked map.
  std::vector<float> carry(std::span<const float> values) const;

 private:
  struct Links;
  std::unique_ptr<Links> links_;
};

}  // namespace patina
