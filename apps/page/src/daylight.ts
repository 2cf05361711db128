// A bright, lightly clouded day: a sky to reflect, a sun, and a ground that shows only its shadow.
import { CustomToneMapping, DirectionalLight, Mesh, PlaneGeometry, ShaderChunk, ShadowMaterial, Vector3 } from "three";
import type { Scene, WebGLRenderer } from "three";

const towardsSun = new Vector3(-0.35, 0.72, 0.6).normalize();

// The sky is a formula that blurs itself, since filtering a panorama takes seconds where there is no graphics card.
// Bright metal shows its shape only by what it reflects, so the sky has a glow round the sun and a broken skyline.
const sky = `
vec3 skyRadiance(vec3 viewDirection, float roughness) {
  vec3 direction = (vec4(viewDirection, 0.0) * viewMatrix).xyz;
  float blur = roughness * roughness;
  float sharpness = 7.0 / (1.0 + 4.0 * blur);
  float glow = exp(sharpness * (dot(direction, vec3(${towardsSun.toArray().join()})) - 1.0)) * sharpness / 7.0;
  vec3 above = mix(vec3(0.8, 0.82, 0.85), vec3(0.6, 0.67, 0.8), max(direction.y, 0.0)) + glow * vec3(1.5, 1.42, 1.3);
  float skyline = 0.12 * sin(7.0 * direction.x) * sin(5.0 * direction.z) * (1.0 - roughness);
  float spread = 0.04 + 1.2 * blur;
  return mix(vec3(0.36, 0.33, 0.29), above, smoothstep(-spread, spread, direction.y - skyline));
}`;

const skyLight = `
#ifdef STANDARD
  irradiance += PI * skyRadiance(geometryNormal, 1.0);
  vec3 mirrored = reflect(-geometryViewDir, geometryNormal);
  radiance += skyRadiance(normalize(mix(mirrored, geometryNormal, pow4(material.roughness))), material.roughness);
  #ifdef USE_CLEARCOAT
    clearcoatRadiance += skyRadiance(reflect(-geometryViewDir, geometryClearcoatNormal), material.clearcoatRoughness);
  #endif
#endif`;

// Only highlights are compressed, so that dark bronze and rust keep their colours.
const placeholder = /vec3 CustomToneMapping[^}]*}/;
const shoulder = `vec3 CustomToneMapping(vec3 colour) {
  float peak = max(colour.r, max(colour.g, colour.b));
  float shown = 1.0 - 0.09 / max(peak - 0.4, 0.3);
  return peak < 0.7 ? colour : mix(vec3(shown), colour * shown / peak, 1.0 / (1.0 + 0.15 * (peak - shown)));
}`;

/** For a model that fits in the unit sphere, and stands at the height `floor`. It changes three.js's own shaders. */
export function addDaylight(renderer: WebGLRenderer, scene: Scene, floor: number): void {
  ShaderChunk.lights_physical_pars_fragment += sky;
  ShaderChunk.lights_fragment_maps += skyLight;
  ShaderChunk.tonemapping_pars_fragment = ShaderChunk.tonemapping_pars_fragment.replace(placeholder, shoulder);
  renderer.toneMapping = CustomToneMapping;

  const sun = new DirectionalLight(0xfff6ea, 2);
  sun.position.copy(towardsSun).multiplyScalar(2);
  sun.castShadow = true;
  sun.shadow.mapSize.setScalar(1024);
  sun.shadow.normalBias = 0.008;
  sun.shadow.radius = 3;
  Object.assign(sun.shadow.camera, { left: -1.05, right: 1.05, top: 1.05, bottom: -1.05, near: 0.9, far: 5 });

  const ground = new Mesh(new PlaneGeometry(5, 5).rotateX(-Math.PI / 2), new ShadowMaterial({ opacity: 0.2 }));
  ground.position.y = floor - 1e-3;
  ground.receiveShadow = true;
  scene.add(sun, ground);
}
