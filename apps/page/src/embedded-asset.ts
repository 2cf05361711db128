import type { Object3D } from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import type { GLTFLoaderPlugin, GLTFParser } from "three/addons/loaders/GLTFLoader.js";

import { AgesPlugin } from "./ages-material.ts";

/** The page's GLB has each view's compressed bytes in the view itself, and the extension must point to them. */
function compressedInPlace(parser: GLTFParser): GLTFLoaderPlugin {
  for (const { buffer, byteOffset, byteLength, extensions } of parser.json.bufferViews) {
    Object.assign(extensions?.EXT_meshopt_compression ?? {}, { buffer, byteOffset, byteLength });
  }
  return { name: "compressedInPlace" };
}

export async function parseAsset(base64: string): Promise<Object3D> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).register(compressedInPlace);
  return (await loader.register((parser) => new AgesPlugin(parser)).parseAsync(bytes.buffer, "")).scene;
}
