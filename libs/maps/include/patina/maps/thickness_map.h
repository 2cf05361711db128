#pragma once

#include "patina/maps/mark_family.h"
#include "patina/maps/surface_map.h"

namespace patina {

inline constexpr int max_layers = 128;

/// A named instance of a material. It is 0 thick on parts whose stack doesn't have it.
struct Layer {
  std::string name;      ///< letters, digits, `_` and `-`
  std::string material;  ///< a key of `ThicknessHeader::materials`
  std::vector<float> thickness_um;
};

/// How a part shows an exemplar: a photograph or a scan of a weathered surface.
struct ExemplarUse {
  std::string name;             ///< a key of `ThicknessHeader::exemplars`; empty for none
  float size_m = 1;             ///< its width
  std::vector<float> paint{};   ///< linear RGB for its sound end, or empty
  std::size_t layer_count = 0;  ///< it stands for the base and this many layers; the rest lie on it

  bool operator==(const ExemplarUse&) const = default;
};

/// What one part is made of.
struct Stack {
  std::string base;  ///< a key of `ThicknessHeader::materials`; empty for a part with no base but its own material
  /// The asset's own colour, roughness and metalness show: as the `look_layer`, or else under all the layers, and then
  /// the base decides only how it corrodes.
  bool keeps_look = true;
  std::vector<std::string> layers;   ///< names, from the base upward
  std::vector<std::string> marks{};  ///< the names of its families
  std::string look_layer{};          ///< the coat that has the asset's own material, if one does
  std::string recipe{};              ///< the name of the last that was grown on it, without folders
  float gauge_um = 0;                ///< its wall, where the mesh is a sheet; 0 for a base that never rusts through
  bool is_hollow = false;            ///< the gauge holds even where the mesh is solid
  ExemplarUse exemplar{};
  std::string layout{};                           ///< a key of `ThicknessHeader::layouts`; empty for none
  std::map<std::string, float> run_gatherings{};  ///< by layer, where it is not 0: see `run_factor`
  std::string region{};                           ///< its name, if this is what one region of a part is made of
  std::vector<Stack> regions{};  ///< if the part has regions: the stack of its rest, then theirs; this one shows all

  bool operator==(const Stack&) const = default;
};

struct ThicknessHeader {
  std::vector<Stack> stacks;  ///< one for each part of the surface map
  Settings materials;         ///< each as resolved, in TOML, by name
  std::vector<MarkFamily> marks;
  std::vector<Imath::M44d> rest_frames;  ///< see `rest_frame`
  std::vector<V3f> rest_downs;           ///< gravity in each part's rest frame when it first aged; empty if unmoved
  std::map<std::string, std::shared_ptr<const std::string>> exemplars;  ///< what was learnt from each, packed
  Settings layouts;                                                     ///< each as resolved, in TOML, by name
  double years = 0;
  int seed = 1;
  int step_count = 0;
  std::vector<std::string> history;  ///< the steps so far as resolved, a line each
  Settings parameters;               ///< as resolved: the climate, the pattern size...
  Settings inputs;                   ///< hashes by file name, without folders
  std::string surface_path;          ///< from this map's folder
  std::string surface_hash;          ///< `hash_file` of the surface map
  std::string job_hash;              ///< of all that decided this map, so that a rerun can skip it
};

/// Where all of one matter has gone that the water has picked up. A cm³ is a micrometre over a square metre.
struct MatterBudget {
  double released_cm3 = 0;
  double settled_cm3 = 0;
  double left_cm3 = 0;  ///< over the model's edges, or out of a full pool

  void operator+=(const MatterBudget& more) {
    released_cm3 += more.released_cm3;
    settled_cm3 += more.settled_cm3;
    left_cm3 += more.left_cm3;
  }
};
using MatterBudgets = std::map<std::string, MatterBudget>;

/// The layers on each site of a surface map.
struct ThicknessMap {
  ThicknessHeader header;
  std::shared_ptr<const Layout> layout;
  std::vector<Layer> layers;
  std::vector<float> loss_um;  ///< the base removed
  std::vector<float> polish;   ///< the finish: 0 as the top material leaves it, 1 rubbed smooth
  Channels state{};            ///< all else that growing further needs, such as the doses of the marks
  MatterBudgets budgets{};

  /// Null if there is none of that name.
  const Layer* find_layer(std::string_view name) const;
};

/// Takes a part's points from model space, as `point * frame`, to where its marks and its microstructure stand still
/// in any pose. It is rigid, but for the scale by which a model of doubted size is taken for one 2 m across.
Imath::M44d rest_frame(const ThicknessHeader& header, const SurfaceHeader& surface, std::size_t part);

enum class Precision { full, half };

/// Rounds a map in memory, so that it equals the same map read back.
void round_as_stored(ThicknessMap& map, Precision precision);

/// Writes the other tiles, then `file`, which lists their hashes. Returns the hash of `file`.
std::string write_thickness_map(const std::filesystem::path& file, const ThicknessMap& map, Precision precision,
                                Journal& journal);

ThicknessMap read_thickness_map(const std::filesystem::path& file, Journal& journal);

/// The header alone, which is quick.
ThicknessHeader read_thickness_header(const std::filesystem::path& file, Journal& journal);

/// The surface map that a thickness map was grown on: `override` if that is not empty, else where the header says.
/// Throws if it is missing or has changed.
std::filesystem::path locate_surface(const std::filesystem::path& thickness_file, const ThicknessHeader& header,
                                     const std::filesystem::path& override, Journal& journal);

/// The flag that gives `locate_surface` its override.
void declare_surface(Parameters& p, std::optional<std::filesystem::path>& surface);

/// The files of a map's other tiles, whether they exist or not. There are none if it can't be read.
std::vector<std::filesystem::path> tile_files(const std::filesystem::path& map_file);

enum class MapKind { surface, thickness };

/// Throws if the file is not one of Patina's maps, or is of a newer format.
MapKind map_kind(const std::filesystem::path& file, Journal& journal);

}  // namespace patina
