// Made from age_logic.py by write_engines.py. Change those, and not this.

// The age at a point of the mesh. Any seed but 0 makes some places age faster than others, and keeps the mean.
float patina_local_age(float years, float seed, float first, float size, float x, float y, float z) {
  float t0 = seed * 0.618034;
  float t2 = t0 - floor(t0);
  float t6 = ((x / size) * 9.0) + (t2 * 113.0);
  float t10 = ((y / size) * 9.0) + (t2 * 71.0);
  float t14 = ((z / size) * 9.0) + (t2 * 163.0);
  float t35 = sin((t6 + (sin((t10 * 1.3)) * 1.7))) + sin((t10 + (sin((t14 * 1.3)) * 1.7)));
  float t37 = (t35 + sin((t14 + (sin((t6 * 1.3)) * 1.7)))) * (min(((seed * seed) * 1000000.0), 1.0) * 0.2);
  return first + ((years - first) * (t37 + 1.0));
}

// How far a texel has gone from the key at `start` to that at `end`, given the red and green of its timing.
float patina_key_weight(float age, float start, float end, float mean, float spread) {
  float t0 = mean - 0.5;
  float t6 = sqrt(max(((spread * 0.75) - ((t0 * t0) * 3.0)), 0.0));
  float t8 = max(min(mean, 0.99), 0.01);
  float t18 = (((age - start) / (end - start)) - t8) / max(min(t6, min(t8, ((t8 * -1.0) + 1.0))), 0.01);
  return max(min(((t18 * 0.5) + 0.5), 1.0), 0.0);
}

// `years` are the keys' ages. `surface` gets the sheen, the roughness and the metalness, and `normal` runs from 0 to 1.
void patina_blend_keys(sampler2DArray base_colours, sampler2DArray surfaces, sampler2DArray timings, sampler2DArray normals,
    float years[32], int count, float age, vec2 uv, out vec4 colour, out vec3 surface, out vec3 normal) {
  int key = 0;
  for (int i = 1; i < count - 1; i++) {
    if (age > years[i]) key = i;
  }
  vec3 early = vec3(uv, float(key));
  vec3 late = vec3(uv, float(key + 1));
  vec3 timing = texture(timings, late).rgb;
  float weight = patina_key_weight(age, years[key], years[key + 1], timing.r, timing.g);
  colour = mix(patina_linear(texture(base_colours, early)), patina_linear(texture(base_colours, late)), weight);
  surface = mix(texture(surfaces, early).rgb, texture(surfaces, late).rgb, weight);
  float relief = mix(texture(timings, early).b, timing.b, weight);
  normal = mix(texture(normals, vec3(uv, 0.0)).rgb, texture(normals, vec3(uv, 1.0)).rgb, relief);
}
