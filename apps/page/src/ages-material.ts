// The three.js material for a GLB that holds every age. docs/ages.md describes the format.
import {
  DataArrayTexture,
  LinearFilter,
  LinearMipmapLinearFilter,
  Mesh,
  MeshDepthMaterial,
  MeshPhysicalMaterial,
  NoColorSpace,
  SRGBColorSpace,
  Vector2,
} from "three";
import type { Material, Object3D, WebGLProgramParametersWithUniforms } from "three";
import type { GLTFLoaderPlugin, GLTFParser } from "three/addons/loaders/GLTFLoader.js";

import { ageLogic } from "./age-logic.ts";

const extensionName = "PATINA_materials_ages";
const kinds = ["baseColor", "surface", "timing", "normal"] as const;
type Kind = (typeof kinds)[number];

/** Each kind of texture is an array, with a layer for each key. */
export type AgeKeys = Record<Kind, DataArrayTexture> & { years: number[]; size: number };
type StoredKeys = Record<Kind, { index: number }[]> & { years: number[]; size: number };

/** Stacks one kind of a texture set's images, in the order of their keys. */
export async function keyArray(files: Blob[], isColour: boolean): Promise<DataArrayTexture> {
  const images = await Promise.all(files.map((file) => createImageBitmap(file, { colorSpaceConversion: "none" })));
  const { width, height } = images[0];
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const context = canvas.getContext("2d", { willReadFrequently: true })!;
  context.globalCompositeOperation = "copy";
  const layers = new Uint8Array(4 * width * height * images.length);
  images.forEach((image, layer) => {
    context.drawImage(image, 0, 0);
    image.close();
    layers.set(context.getImageData(0, 0, width, height).data, 4 * width * height * layer);
  });
  return Object.assign(new DataArrayTexture(layers, width, height, images.length), {
    colorSpace: isColour ? SRGBColorSpace : NoColorSpace,
    generateMipmaps: true,
    magFilter: LinearFilter,
    minFilter: LinearMipmapLinearFilter,
    anisotropy: 4,
    needsUpdate: true,
  });
}

const varyings = "varying vec3 vPatinaPlace; varying vec2 vPatinaAge;";

const vertexDeclarations = `${varyings}
uniform vec2 patinaAge;
#ifdef USE_INSTANCING
  attribute vec2 instanceAge;
#endif`;

const vertexAge = `#include <begin_vertex>
vPatinaPlace = position;
vPatinaAge = patinaAge;
#ifdef USE_INSTANCING
  vPatinaAge += instanceAge;
#endif`;

const fragmentDeclarations = `${varyings}
uniform highp sampler2DArray patinaBaseColor, patinaSurface, patinaTiming, patinaNormal;
uniform float patinaYears[PATINA_KEYS], patinaSize;
${ageLogic}`;

/** What takes the place of each of three.js's own material-ups. */
const fragmentChunks = {
  map_fragment: `vec4 keyColour; vec3 keySurface, keyNormal;
    float localAge = patina_local_age(vPatinaAge.x, vPatinaAge.y, patinaYears[0], patinaSize,
      vPatinaPlace.x, vPatinaPlace.y, vPatinaPlace.z);
    patina_blend_keys(patinaBaseColor, patinaSurface, patinaTiming, patinaNormal, patinaYears, PATINA_KEYS, localAge,
      vMapUv, keyColour, keySurface, keyNormal);
    diffuseColor *= keyColour;`,
  roughnessmap_fragment: "float roughnessFactor = roughness * keySurface.g;",
  metalnessmap_fragment: "float metalnessFactor = metalness * keySurface.b;",
  normal_fragment_maps: `#ifdef USE_NORMALMAP_TANGENTSPACE
      normal = normalize(tbn * ((keyNormal * 2.0 - 1.0) * vec3(normalScale, 1.0)));
    #endif`,
  // The uniform holds the last age's mean sheen, for viewers that know only that age.
  lights_physical_fragment: "vec3 specularColor = vec3(keySurface.r);\n#include <lights_physical_fragment>",
};

/**
 * Shows the age `years`. Any `seed` but 0 varies the pace over the surface. A clone shares the textures. An
 * InstancedMesh adds to both its attribute `instanceAge`, of two numbers. `map` and `normalMap` must be set, since
 * they decide the UV set and the tangents.
 */
export class AgesMaterial extends MeshPhysicalMaterial {
  keys?: AgeKeys;
  readonly #age = new Vector2();

  constructor(parameters: ConstructorParameters<typeof MeshPhysicalMaterial>[0] & { keys?: AgeKeys } = {}) {
    const { keys, ...plain } = parameters;
    super(plain);
    this.keys = keys;
  }

  get years(): number {
    return this.#age.x;
  }
  set years(years: number) {
    this.#age.x = years;
  }
  get seed(): number {
    return this.#age.y;
  }
  set seed(seed: number) {
    this.#age.y = seed;
  }

  override copy(source: AgesMaterial): this {
    return Object.assign(super.copy(source), { keys: source.keys, years: source.years, seed: source.seed });
  }

  override customProgramCacheKey(): string {
    return `${extensionName} ${this.keys?.years.length}`;
  }

  override onBeforeCompile(shader: WebGLProgramParametersWithUniforms): void {
    if (!this.keys) return;
    Object.assign(shader.uniforms, {
      patinaAge: { value: this.#age },
      patinaYears: { value: this.keys.years },
      patinaSize: { value: this.keys.size },
      patinaBaseColor: { value: this.keys.baseColor },
      patinaSurface: { value: this.keys.surface },
      patinaTiming: { value: this.keys.timing },
      patinaNormal: { value: this.keys.normal },
    });
    shader.vertexShader = `${vertexDeclarations}\n${shader.vertexShader.replace("#include <begin_vertex>", vertexAge)}`;
    let fragment = shader.fragmentShader;
    for (const [name, code] of Object.entries(fragmentChunks)) fragment = fragment.replace(`#include <${name}>`, code);
    shader.fragmentShader = `#define PATINA_KEYS ${this.keys.years.length}\n${fragmentDeclarations}\n${fragment}`;
  }

  /** For a mesh's `customDepthMaterial`, so that its shadow has the holes of this age. */
  depthMaterial(): MeshDepthMaterial {
    return Object.assign(new MeshDepthMaterial(), {
      onBeforeCompile: this.onBeforeCompile.bind(this),
      customProgramCacheKey: this.customProgramCacheKey.bind(this),
    });
  }
}

/** Gives AgesMaterials to a GLB that has keys: `new GLTFLoader().register((parser) => new AgesPlugin(parser))`. */
export class AgesPlugin implements GLTFLoaderPlugin {
  readonly name = extensionName;
  readonly #parser: GLTFParser;
  readonly #arrays = new Map<string, Promise<DataArrayTexture>>();

  constructor(parser: GLTFParser) {
    this.#parser = parser;
  }

  getMaterialType(index: number): typeof Material | null {
    return this.#stored(index) ? AgesMaterial : null;
  }

  extendMaterialParams(index: number, parameters: Record<string, unknown>): Promise<void> | null {
    const stored = this.#stored(index);
    if (!stored) return null;
    const arrays = kinds.map(async (kind) => [kind, await this.#array(stored[kind], kind === "baseColor")]);
    return Promise.all(arrays).then((entries) => {
      parameters.keys = { ...stored, ...Object.fromEntries(entries) };
    });
  }

  /** three.js asks its plug-ins for a material's type in turn, and its own would claim one that has a sheen. */
  beforeRoot(): null {
    const parser = this.#parser;
    parser.plugins = { [extensionName]: this, ...parser.plugins };
    return null;
  }

  #stored(material: number): StoredKeys | undefined {
    return this.#parser.json.materials[material].extensions?.[extensionName];
  }

  #array(textures: { index: number }[], isColour: boolean): Promise<DataArrayTexture> {
    const name = textures.map(({ index }) => index).join();
    if (!this.#arrays.has(name)) {
      const files = Promise.all(textures.map(({ index }) => this.#file(index)));
      this.#arrays.set(name, files.then((blobs) => keyArray(blobs, isColour)));
    }
    return this.#arrays.get(name)!;
  }

  async #file(index: number): Promise<Blob> {
    const { textures, images } = this.#parser.json;
    const image = images[(textures[index].extensions?.EXT_texture_webp ?? textures[index]).source];
    return new Blob([await this.#parser.getDependency("bufferView", image.bufferView)], { type: image.mimeType });
  }
}

const ownMaterials = new WeakMap<Mesh, AgesMaterial>();

/** Sets the age of an object and its children, apart from any copies of them. */
export function setAge(object: Object3D, years: number, seed = 0): void {
  object.traverse((mesh) => {
    if (!(mesh instanceof Mesh && mesh.material instanceof AgesMaterial)) return;
    if (ownMaterials.get(mesh) !== mesh.material) {
      const own = mesh.material.clone();
      ownMaterials.set(mesh, own);
      mesh.material = own;
      if (own.alphaTest > 0) mesh.customDepthMaterial = own.depthMaterial();
    }
    Object.assign(mesh.material, { years, seed });
  });
}

/** The ages of an object's keys, rising. There are none if it has only one age. */
export function keyYears(object: Object3D): number[] {
  let years: number[] = [];
  object.traverse((mesh) => {
    if (mesh instanceof Mesh && mesh.material instanceof AgesMaterial) years = mesh.material.keys?.years ?? years;
  });
  return years;
}
