#include "patina/optics/pattern_kind.h"

#include "patina/core/presets.h"
#include "patina/core/toml.h"

namespace patina {

void PatternKind::declare(Parameters& p) {
  p.add_choice("form", form,
               {"noise", "rings", "facets", "patches", "plates", "lumps", "net", "stamps", "marks", "bond"},
               "how it is drawn");
  p.add_choice("along", along, {"none", "gravity", "grain", "level"},
               "the direction in which microstructure is drawn out");
  p.add("stretch", stretch, "its length over its width").range(1, 1000);
  p.add("coarser", coarser, "the strength of each coarser octave of its noise, beside the last").range(0, 1);
  p.add("finer", finer, "and that of each finer one").range(0, 1.5);
  p.add("sizes", sizes, "how many sizes it comes in").range(1, 8);
  p.add("size-ratio", size_ratio, "of each of those to the next").range(1.1, 8);
  p.add("bend", bend, "how far its outlines wander, in its sizes").range(0, 4);
  p.add("bend-size", bend_size, "the length of a smooth bend, in its sizes; 0 is ragged").range(0, 100);
  p.add("width", width, "of a net's lines or of a stamp, in its sizes").range(0.001, 2);
  p.add("turn", turn, "how far stamps stray from their direction; at 1 they lie any way").range(0, 1);
  p.add("curve", curve, "how far a long stamp or mark bows, in its half lengths").range(0, 1);
  p.add("square", square, "0 for a stamp that tapers to its ends, and 1 for a box").range(0, 1);
  p.add("blur", blur, "how soft its outline is").range(0, 1);
  p.add("strands", strands, "how many lines lie side by side in each half of it").range(0, 200);
  p.add("fade", fade, "how far it fades down the slope; at 1 its lower edge is gone").range(0, 2);
  p.add("broken", broken, "how far it keeps to the high points of the surface, as a dry brush does").range(0, 2);
  p.add("rim", rim, "how far it keeps to its outline, as a dried drop does").range(0, 1);
  p.add("dome", dome, "0 if its top is flat, and 1 if it is round").range(0, 1);
  p.add("sinks", sinks, "its height is a depth");

  p.add("smallest", smallest, "the usual size of the finest marks").range(2e-5, 10);
  p.add("largest", largest, "and that of the few largest").range(2e-5, 100);
  p.add("spacing", spacing, "between marks of one size once all are born, in their sizes").range(1, 20);
  p.add("rarity", rarity, "doublings of the dose by which marks twice as large come later").range(-4, 4);
  p.add("downhill", downhill, "1 if long marks point down, 0 if they lie any way, and -1 if level").range(-1, 1);
  p.add("ragged", ragged, "how broken their outlines are").range(0, 2);
  p.add("halo", halo, "how many times as wide as a mark its bleed is").range(1, 100);
  p.add("tail", tail, "how many times further that reaches downhill").range(1, 100);
  p.add("run", run, "how far the larger marks bleed down the slope, in their radii").range(0, 100);
  p.add("haze", haze, "how far a crowd of marks stains the ground round it and below it").range(0, 100);
  p.add("lag", lag, "doublings of the dose by which each deeper coat's hole is behind the last").range(0, 4);
  p.add("lag-spread", lag_spread, "how much that varies from place to place").range(0, 2);
  p.add("lead", lead, "doublings by which the marks' layer is ahead of their holes").range(-4, 4);
  p.add("softness", softness, "doublings over which that layer thickens from its rim").range(0.1, 12);
  p.add("clumping", clumping,
        "0 for marks that lie anywhere, 1 for crowds, 3 for joined regions, and over 5 for whole flakes")
      .range(0, 8);
  p.add("clump-size", clump_size, "across the largest of those").range(0.002, 100);
  p.add("clump-stretch", clump_stretch, "how far they are drawn out along gravity").range(0.02, 100);
  p.add("clump-gain", clump_gain, "the strength of each finer octave of their outlines").range(0.1, 1.5);
  p.add("grain-stretch", grain_stretch, "how far the marks are drawn out along the grain, on wood").range(1, 100);
  p.add("joints", joints, "standard deviations by which they come sooner at a layout's joints").range(-4, 4);
}

PatternKind pattern_kind_from(const TomlNode& document) {
  PatternKind kind;
  Parameters parameters;
  kind.declare(parameters);
  parameters.find("form")->required();
  apply_toml(document, parameters, {"description"});
  if (kind.largest.metres < kind.smallest.metres) fail("{}: largest is less than smallest", document.where());
  return kind;
}

PatternKind load_pattern_kind(std::string_view name_or_path, Journal& journal, const std::filesystem::path& beside) {
  return pattern_kind_from(read_toml(find_preset("kind", name_or_path, beside), journal));
}

}  // namespace patina
