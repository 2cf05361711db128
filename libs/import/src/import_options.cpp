#include "patina/import/import.h"

namespace patina {

void ImportOptions::declare(Parameters& p) {
  p.add_choice("up", up, {"auto", "x", "y", "z", "-x", "-y", "-z"},
               "the file's up axis; auto is what the file says, or else y");
  p.add("scale", scale, "multiplies the model's size: 0.001 for a file in millimetres").range(1e-9, 1e9);
  p.add("model-height", model_height, "scales the model to this height, such as 46m").range(1e-6, 1e6);
  p.add("uv-set", uv_set, "which of the mesh's UV sets the maps lie on, from 0").range(0, 7);
  p.add_choice("instances", instances, {"separate", "shared"},
               "whether each instance of a mesh ages by itself, or all as their mean, which keeps the instancing");
  p.add_each("include", include, "keep only these objects, groups or materials; * and ? are wildcards")
      .shown_as("NAME");
  p.add_each("exclude", exclude, "leave out these objects, groups or materials").shown_as("NAME");
  p.add_each("occlude-only", occlude_only, "these parts shelter the others, and don't age").shown_as("NAME");
  p.add_each("occluder", occluders, "a mesh of the surroundings, in the model file's coordinates; it doesn't age");
  p.add_each("allow-folder", allowed_folders,
             "the asset may name any file in this folder; otherwise, outside its own, it may name only images")
      .shown_as("FOLDER")
      .incidental();
  p.add("tile", tile, "the input is a tiling texture set that is this wide, and no mesh; what is exported tiles too")
      .range(0.05, 50);
  p.add_choice("tile-as", tile_pose, {"wall", "roof", "floor"}, "how that texture lies");
}

}  // namespace patina
