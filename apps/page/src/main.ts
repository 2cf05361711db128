import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

import { AgesPlugin } from "./ages-material.ts";
import { AgeControls, addCameraKeys, element } from "./controls.ts";
import { Viewer } from "./viewer.ts";

function embeddedGlb(): ArrayBuffer {
  const holder = element("asset");
  const text = atob(holder.textContent!);
  holder.remove();
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes.buffer;
}

async function start(): Promise<void> {
  const context = element<HTMLCanvasElement>("view").getContext("webgl2", { antialias: true });
  if (!context) {
    element("message").textContent =
      "This page needs WebGL 2 to show the model, and this browser has none. " +
      "Turn on its graphics acceleration, or open the file in another browser.";
    return;
  }
  const gltf = await new GLTFLoader().register((parser) => new AgesPlugin(parser)).parseAsync(embeddedGlb(), "");
  const viewer = new Viewer(context, gltf.scene);
  addCameraKeys(viewer);
  if (viewer.keyYears.length > 0) new AgeControls(viewer).start();
  viewer.frameModel();
  element("message").hidden = true;
  element("tools").hidden = false;
}

start().catch((error: unknown) => {
  element("message").textContent = `The model can't be shown. The file may have been cut short. (${String(error)})`;
});
