#include "patina/interchange/export_options.h"

#include "patina/maps/layout.h"

namespace patina {

void ExportOptions::declare(Parameters& p) {
  p.begin_group("Export");
  p.add_choice("mesh-space", space, {"upright", "source", "metres"},
               "upright has the source's size and place with +Y up; source has its axes too; metres has the size that "
               "it was aged at");
  p.add(
       "max-triangles", max_triangles,
       "give a GLB or USD the worn shape and its flakes, in no more triangles than this; else it has the source's mesh")
      .range(4, 5'000'000);
  p.add("masks-only", masks_only,
        "keep the asset's own materials and first UV set, and give only the layers' masks, on a second");
  p.add_choice("pack-masks", mask_packing, {"none", "rgba", "vertices"},
               "four masks to a texture, or to a set of a GLB's vertex colours; --mask-layers fixes which goes where");
  p.add_choice("packing", packing, {"gltf", "unreal", "hdrp", "separate"},
               "which textures a folder gets, and which way their normals' green points");
  p.add_choice("texture-format", texture_format, {"auto", "png", "png16", "exr", "jpeg", "webp"},
               "auto is png, but jpeg in a page; a GLB can't hold png16 or exr");
  p.add("texture-quality", texture_quality, "of JPEG and WebP textures; at 100 a WebP is lossless").range(1, 100);
  p.add("three-textures", three_textures, "give a GLB's aged materials only base colour, ORM and normal textures");
  p.add_choice("texture-colour-space", texture_primaries, {"rec709", "acescg"}, "of the colours in EXR textures");
  p.add("texture-size", texture_size,
        "texels along the longer side; else the map's size, or the asset's if that is larger")
      .range(1, max_resolution);
  p.add("textures", textures,
        "write only these: basecolor, roughness, metalness, occlusion, orm, maskmap, specular, normal, height, film, "
        "opacity, remaining, emission, masks or mask_LAYER");
  p.add_each("channels", channels,
             "a texture of your own: mra=metalness,1-roughness,mask_soot; a source is a texture, normal.g, 0 or 1")
      .shown_as("NAME=SOURCE,...");
  p.add("mask-layers", mask_layers,
        "the layers that get masks, in this order whatever the asset has; one that it lacks is black");
  p.add("texture-name", texture_name,
        "a texture file's name without its extension; a token with no value takes the separator before it away")
      .shown_as("PATTERN");
  p.add("height-range", height_range,
        "the height that is white in a PNG, where mid-grey is 0; an EXR holds micrometres")
      .range(0.001, 1e5);
  p.add("mask-thickness", mask_thickness,
        "make masks linear in thickness, and white at this; without it they show how far each layer covers")
      .range(0.001, 1e5);
  p.add("voxel-size", voxel_size, "of a volume; without it, two texels").range(1e-6, 1e4);
}

}  // namespace patina
