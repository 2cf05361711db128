// Keys are blended in linear light. The Compatibility renderer looks colours up in sRGB, and takes ALBEDO so too.
vec4 patina_linear(vec4 colour) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
  colour.rgb = pow(colour.rgb, vec3(2.2));
#endif
  return colour;
}

#include "age_logic.gdshaderinc"

// A MultiMesh adds the red and green of each instance's custom data to these two.
instance uniform float patina_years = 0.0;
instance uniform float patina_seed = 0.0;

uniform sampler2DArray base_colours : source_color, filter_linear_mipmap_anisotropic, repeat_disable;
uniform sampler2DArray surfaces : filter_linear_mipmap_anisotropic, repeat_disable;
uniform sampler2DArray timings : filter_linear_mipmap_anisotropic, repeat_disable;
uniform sampler2DArray normals : filter_linear_mipmap_anisotropic, repeat_disable;
uniform sampler2D occlusion : hint_default_white, filter_linear_mipmap, repeat_disable;
uniform sampler2D emission : source_color, hint_default_black, filter_linear_mipmap, repeat_disable;
uniform float emission_strength = 1.0;
uniform float key_years[32];
uniform int key_count = 2;
uniform float mesh_size = 1.0;
uniform bool uses_uv2 = false;
uniform bool is_double_sided = false;

varying vec3 place;
varying flat vec2 years_and_seed;

void vertex() {
  place = VERTEX;
  years_and_seed = vec2(patina_years, patina_seed) + INSTANCE_CUSTOM.xy;
}

void fragment() {
  vec2 uv = uses_uv2 ? UV2 : UV;
  float age = patina_local_age(years_and_seed.x, years_and_seed.y, key_years[0], mesh_size, place.x, place.y, place.z);
  vec4 colour;
  vec3 surface;
  vec3 normal;
  patina_blend_keys(base_colours, surfaces, timings, normals, key_years, key_count, age, uv, colour, surface, normal);
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
  colour.rgb = pow(colour.rgb, vec3(1.0 / 2.2));
#endif
  ALBEDO = colour.rgb;
  // Godot's reflectance is 0.16 times the square of this.
  SPECULAR = 0.5 * sqrt(surface.r);
  ROUGHNESS = surface.g;
  METALLIC = surface.b;
  NORMAL_MAP = normal;
  AO = texture(occlusion, uv).r;
  EMISSION = texture(emission, uv).rgb * emission_strength;
#ifdef HAS_OPACITY
  ALPHA = FRONT_FACING || is_double_sided ? colour.a : 0.0;
#endif
#ifdef HAS_HOLES
  ALPHA_SCISSOR_THRESHOLD = 0.5;
#endif
}
