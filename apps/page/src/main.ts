import { AgeControls, addCameraKeys, element } from "./controls.ts";
import { parseAsset } from "./embedded-asset.ts";
import { Viewer } from "./viewer.ts";

/** Multisampling is left out where there is no graphics card, since it would double the time of each frame. */
function drawingContext(canvas: HTMLCanvasElement): WebGL2RenderingContext | null {
  const probe = document.createElement("canvas").getContext("webgl2");
  const info = probe?.getExtension("WEBGL_debug_renderer_info");
  const device = info ? String(probe?.getParameter(info.UNMASKED_RENDERER_WEBGL)) : "";
  return canvas.getContext("webgl2", { antialias: !/SwiftShader|llvmpipe|Basic Render/.test(device) });
}

async function start(): Promise<void> {
  const context = drawingContext(element("view"));
  if (!context) {
    element("message").textContent =
      "This page needs WebGL 2 to show the model, and this browser has none. " +
      "Turn on its graphics acceleration, or open the file in another browser.";
    return;
  }
  const viewer = new Viewer(context, await parseAsset(element("asset").textContent));
  element("asset").remove();
  addCameraKeys(viewer);
  if (viewer.keyYears.length > 0) new AgeControls(viewer).start();
  viewer.frameModel();
  element("message").hidden = true;
  element("tools").hidden = false;
}

start().catch((error: unknown) => {
  element("message").textContent = `The model can't be shown. The file may have been cut short. (${String(error)})`;
});
