import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";

import { buildSync } from "esbuild";
import type { Page } from "playwright-core";

import { open, patina, root, scratch } from "./browser.ts";
import type { Drawing, Flat } from "./flat-drawing.ts";

declare const flat: Flat;

const size = 128;
const ages = [7, 19, 31, 43, 55];
let page: Page;
let faults: string[];

function lab(srgb: number[]): number[] {
  const [r, g, b] = srgb.map((byte) => (byte <= 10 ? byte / 3294.6 : ((byte / 255 + 0.055) / 1.055) ** 2.4));
  const [x, y, z] = [0.4339 * r + 0.3762 * g + 0.1899 * b, 0.2126 * r + 0.7152 * g + 0.0722 * b, 0.0177 * r + 0.1095 * g + 0.8728 * b]
    .map((value) => (value > 0.008856 ? Math.cbrt(value) : 7.787 * value + 4 / 29));
  return [116 * y - 16, 500 * (x - y), 200 * (y - z)];
}

function meanDeltaE(first: number[], second: number[]): number {
  let sum = 0;
  for (let i = 0; i < first.length; i += 4) {
    const other = lab(second.slice(i, i + 3));
    sum += Math.hypot(...lab(first.slice(i, i + 3)).map((value, k) => value - other[k]));
  }
  return sum / (first.length / 4);
}

async function draw(...given: Parameters<Flat["draw"]>): Promise<number[]> {
  return (await page.evaluate((each) => flat.draw(...each), given)).pixels;
}

before(async () => {
  const [bake, growth] = [["--resolution", "64", "--rays", "16"], ["--recipe", "painted-steel"]];
  const mesh = join(root, "models/sphere.obj");
  patina("timelapse", mesh, ...bake, ...growth, "--years", "0:60", "--texture-size", `${size}`, "-o", "ages.glb");
  patina("preprocess", mesh, ...bake, "-o", "surface.exr");
  patina("grow", "surface.exr", ...growth, "--years", "7:55", "--frame-count", "5", "-o", "aged.%d.exr");
  patina("export", "aged.%d.exr", "--texture-size", `${size}`, "-o", "aged.%d.glb");

  const script = buildSync({ entryPoints: ["tests/flat-drawing.ts"], bundle: true, minify: true, write: false });
  writeFileSync(join(scratch, "flat.html"), `<!doctype html><script>${script.outputFiles[0].text}</script>`);
  ({ page, faults } = await open("flat.html"));
  const names = ["ages", ...ages.map((_, i) => `aged.${i + 1}`)];
  const files = names.map((name) => [name, readFileSync(join(scratch, `${name}.glb`), "base64")]);
  await page.evaluate((all) => Promise.all(all.map(([name, bytes]) => flat.load(name, bytes))), files);
});

for (const pixels of [size, size / 8]) {
  test(`drawn ${pixels} pixels wide, each age has the colours of its own export`, async (context) => {
    const errors = await Promise.all(
      ages.map(async (years, i) => meanDeltaE(await draw("ages", pixels, years), await draw(`aged.${i + 1}`, pixels))),
    );
    context.diagnostic(`mean ΔE76 by age: ${errors.map((error) => error.toFixed(2)).join(", ")}`);
    assert.ok(Math.max(...errors) < 3 && errors.reduce((a, b) => a + b) / errors.length < 2, `${errors}`);
    assert.ok(meanDeltaE(await draw("aged.1", pixels), await draw("aged.5", pixels)) > 10);
    assert.deepEqual(faults, []);
  });
}

test("a seed makes a copy differ, but leaves it new at 0", async () => {
  assert.ok(meanDeltaE(await draw("ages", 32, 25, 1), await draw("ages", 32, 25, 2)) > 2);
  assert.deepEqual(await draw("ages", 32, 0, 1), await draw("ages", 32, 0, 0));
});

test("fifty instances at fifty ages take one call", async () => {
  const many = Array.from({ length: 50 }, (_, i) => 1.2 * i);
  const drawing: Drawing = await page.evaluate((each) => flat.drawInstances("ages", 16, each), many);
  assert.equal(drawing.drawCalls, 1);
  const alone = await Promise.all([0, 20, 49].map((i) => draw("ages", 16, many[i])));
  [0, 20, 49].forEach((i, k) => assert.ok(meanDeltaE(drawing.pixels.slice(1024 * i, 1024 * (i + 1)), alone[k]) < 0.3));
  assert.deepEqual(faults, []);
});
