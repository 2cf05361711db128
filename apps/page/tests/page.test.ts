import assert from "node:assert/strict";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";

import type { Page } from "playwright-core";

import { desktop, open, patina, phone, root, scratch } from "./browser.ts";

const name = `<b>Tom's "drum" & co`;
const file = `${name}.html`;

before(() => {
  copyFileSync(join(root, "models/sphere.obj"), join(scratch, "ball.obj"));
  const small = ["--resolution", "48", "--rays", "16", "--frame-count", "5", "--keep-maps", "maps"];
  patina("timelapse", "ball.obj", "--recipe", "copper", "--years", "0:60", ...small, "-o", file);
});

interface Look {
  /** Green less red, in the left and the right half of the model: new copper is far below 0, and old above. */
  greenness: [number, number];
  area: number;
  hash: number;
}

/** Of the canvas as the screen shows it, once it has drawn what was asked for. */
async function look(page: Page): Promise<Look> {
  await page.waitForSelector("#view[aria-busy=false]");
  const style = "body { background: #f0f !important } #divider { visibility: hidden } * { outline: 0 !important }";
  const clip = (await page.locator("#view").boundingBox())!;
  const picture = await page.screenshot({ clip, style });
  return page.evaluate(async (bytes) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(bytes), (letter) => letter.charCodeAt(0))]));
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d")!;
    context.drawImage(image, 0, 0);
    const { data } = context.getImageData(0, 0, image.width, image.height);
    const [sums, counts] = [[0, 0], [0, 0]];
    let hash = 0;
    for (let i = 0; i < data.length; i += 4) {
      const half = (i / 4) % image.width < image.width / 2 ? 0 : 1;
      hash = (31 * hash + data[i + 1]) | 0;
      if (data[i + 2] > data[i + 1] + 60) continue;
      sums[half] += data[i + 1] - data[i];
      counts[half] += 1;
    }
    return { greenness: [sums[0] / counts[0], sums[1] / counts[1]], area: counts[0] + counts[1], hash } as Look;
  }, picture.toString("base64"));
}

test("on a desktop it opens at the address's age, and all works by keyboard", async () => {
  const { page, faults } = await open(`${file}#years=0`);
  const young = await look(page);
  assert.equal(await page.textContent("#age"), "New");
  assert.ok(Math.max(...young.greenness) < -15, `new copper is red: ${young.greenness}`);

  await page.press("#years", "End");
  assert.ok(Math.min(...(await look(page)).greenness) > 0);
  await page.press("#years", "ArrowLeft");
  assert.equal(await page.textContent("#age"), "59 years");
  assert.match(page.url(), /#years=59$/);

  await page.press("#compare", "Enter");
  const [left, right] = (await look(page)).greenness;
  assert.ok(left < -15 && right > 0, `the wipe has new on the left: ${left}, ${right}`);
  await page.press("#wipe", "Home");
  const whole = await look(page);
  assert.ok(whole.greenness[0] > 0);

  await page.press("#view", "ArrowLeft");
  assert.notEqual((await look(page)).hash, whole.hash);
  await page.press("#view", "-");
  assert.ok((await look(page)).area < 0.7 * whole.area);
  await page.press("#view", "0");
  assert.equal((await look(page)).hash, whole.hash);

  await page.press("#view", "Space");
  await page.waitForSelector("#play[aria-pressed=false]");
  assert.equal(await page.textContent("#age"), "60 years");
  await page.evaluate(() => (location.hash = "years=30"));
  await page.waitForSelector("#age:text('30 years')");
  assert.deepEqual(faults, []);
  await page.close();
});

test("on a phone it fits, and all works by touch", async () => {
  const { page, faults } = await open(file, phone);
  const whole = await look(page);
  assert.equal(await page.textContent("#age"), "60 years");
  const boxes = await Promise.all(["#play", "#years", "#compare", "#reset"].map((id) => page.locator(id).boundingBox()));
  for (const box of boxes) assert.ok(box && box.x >= 0 && box.x + box.width <= 360 && box.height >= 44);

  const session = await page.context().newCDPSession(page);
  const drag = async (...fingers: [number, number, number][]): Promise<void> => {
    const at = (share: number) => fingers.map(([from, to, y], id) => ({ x: from + share * (to - from), y, id }));
    await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: at(0) });
    await session.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: at(0.5) });
    await session.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: at(1) });
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  };
  await drag([100, 220, 300]);
  assert.notEqual((await look(page)).hash, whole.hash);
  await drag([60, 120, 300], [300, 240, 300]);
  assert.ok((await look(page)).area < 0.5 * whole.area);

  await page.tap("#compare");
  const wipe = (await page.locator("#wipe").boundingBox())!;
  await drag([180, 90, wipe.y + wipe.height / 2]);
  assert.equal(await page.inputValue("#wipe"), "0.25");
  const slider = boxes[1]!;
  await drag([slider.x + slider.width - 12, slider.x, slider.y + slider.height / 2]);
  assert.ok((await look(page)).greenness[1] < -15);
  assert.deepEqual(faults, []);
  await page.close();
});

test("with no WebGL it says so, and the name stays text", async () => {
  const { page } = await open(file, desktop, ["--disable-3d-apis"]);
  await page.waitForSelector("#message:has-text('needs WebGL 2')");
  assert.equal(await page.textContent("h1"), name);
  assert.equal(await page.title(), name);
  assert.equal(await page.isVisible("#years"), false);
});

test("it holds no path, in its text or in its model", () => {
  writeFileSync(join(scratch, "named.obj"), `o ${scratch}/ball\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n`);
  patina("timelapse", join(scratch, "named.obj"), "--resolution", "16", "--rays", "16", "-o", join(scratch, "named.html"));
  const text = readFileSync(join(scratch, "named.html"), "latin1");
  const model = atob(/id="asset"[^>]*>([^<]*)/.exec(text)![1]);
  assert.match(model, /PATINA_materials_ages/);
  assert.ok(!text.includes(scratch) && !model.includes(scratch));
});

test("one age makes a page with no slider", async () => {
  patina("export", "maps/ball.aged.0005.exr", "-o", "one.html");
  const { page, faults } = await open("one.html");
  assert.ok(Math.min(...(await look(page)).greenness) > 0);
  assert.equal(await page.isVisible("#years"), false);
  assert.deepEqual(faults, []);
});

test("holes open with age", async () => {
  const thin = ["--recipe", "steel-rust", "--set", "gauge=0.2mm", "--climate", "marine", "--years", "0:60"];
  patina("timelapse", "ball.obj", ...thin, "--resolution", "48", "--rays", "16", "-o", "holed.html");
  const { page, faults } = await open("holed.html#years=0");
  const whole = await look(page);
  await page.press("#years", "End");
  assert.ok((await look(page)).area < 0.7 * whole.area);
  assert.deepEqual(faults, []);
});
