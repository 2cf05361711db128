import { AgeControls, addCameraKeys, element } from "./controls.ts";
import { parseAsset } from "./embedded-asset.ts";
import { Viewer } from "./viewer.ts";

async function start(): Promise<void> {
  const context = element<HTMLCanvasElement>("view").getContext("webgl2", { antialias: true });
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
