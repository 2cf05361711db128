// Runs in the browser, for material.test.ts: draws base colours flat, as a user's own three.js code might.
import { InstancedBufferAttribute, InstancedMesh, Matrix4, Mesh, OrthographicCamera, PlaneGeometry, WebGLRenderer } from "three";
import type { MeshPhysicalMaterial } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

import { AgesPlugin, setAge } from "../src/ages-material.ts";

export interface Drawing {
  /** sRGB bytes, in rows of RGBA. */
  pixels: number[];
  drawCalls: number;
}

const renderer = new WebGLRenderer();
const materials = new Map<string, MeshPhysicalMaterial>();

async function load(name: string, base64: string): Promise<void> {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const gltf = await new GLTFLoader().register((parser) => new AgesPlugin(parser)).parseAsync(bytes.buffer, "");
  gltf.scene.traverse((mesh) => mesh instanceof Mesh && materials.set(name, mesh.material));
}

function capture(mesh: Mesh, width: number, height: number): Drawing {
  const material = mesh.material as MeshPhysicalMaterial;
  material.map!.channel = 0;
  const own = material.onBeforeCompile.bind(material);
  material.onBeforeCompile = (shader, ...others) => {
    own(shader, ...others);
    shader.fragmentShader = shader.fragmentShader.replace("#include <opaque_fragment>", "gl_FragColor = diffuseColor;");
  };
  renderer.setSize(width, height);
  renderer.render(mesh, new OrthographicCamera(-0.5, 0.5, 0.5, -0.5, -1, 1));
  const context = renderer.getContext();
  const pixels = new Uint8Array(4 * width * height);
  context.readPixels(0, 0, width, height, context.RGBA, context.UNSIGNED_BYTE, pixels);
  return { pixels: [...pixels], drawCalls: renderer.info.render.calls };
}

function draw(name: string, size: number, years = 0, seed = 0): Drawing {
  const mesh = new Mesh(new PlaneGeometry(), materials.get(name)!.clone());
  setAge(mesh, years, seed);
  return capture(mesh, size, size);
}

/** One above the other, from the bottom. */
function drawInstances(name: string, size: number, ages: number[]): Drawing {
  const geometry = new PlaneGeometry();
  geometry.setAttribute("instanceAge", new InstancedBufferAttribute(Float32Array.from(ages.flatMap((age) => [age, 0])), 2));
  const mesh = new InstancedMesh(geometry, materials.get(name)!.clone(), ages.length);
  const height = 1 / ages.length;
  ages.forEach((_, i) => mesh.setMatrixAt(i, new Matrix4().makeScale(1, height, 1).setPosition(0, (i + 0.5) * height - 0.5, 0)));
  return capture(mesh, size, size * ages.length);
}

const flat = { load, draw, drawInstances };
export type Flat = typeof flat;
Object.assign(window, { flat });
