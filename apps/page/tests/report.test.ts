// The report for a client and the review of a batch, as a browser shows and prints them.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";

import type { Page } from "playwright-core";

import { open, patina, phone, root, scratch } from "./browser.ts";

const hostile = "a<img/src=x/onerror=alert(1)>&amp;";
const bake = ["--resolution", "64", "--rays", "16", "--streak-width", "2%", "--curvature-radius", "2%"];
const picture = ["--size", "96x72", "--samples", "4"];

/** A wall of one square metre that faces south. */
function wall(name: string): string {
  return `o ${name}\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n`;
}

/** The share of each matching picture that is strongly coloured. */
function colouredShares(page: Page, selector: string): Promise<number[]> {
  return page.locator(selector).evaluateAll((images: HTMLImageElement[]) => images.map((image) => {
    const context = new OffscreenCanvas(image.naturalWidth, image.naturalHeight).getContext("2d")!;
    context.drawImage(image, 0, 0);
    const { data } = context.getImageData(0, 0, image.naturalWidth, image.naturalHeight);
    let coloured = 0;
    for (let i = 0; i < data.length; i += 4) coloured += Math.abs(data[i] - data[i + 2]) > 25 ? 1 : 0;
    return (4 * coloured) / data.length;
  }));
}

async function expectToFit(page: Page): Promise<void> {
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= document.documentElement.clientWidth));
}

before(() => {
  writeFileSync(join(scratch, "wall.obj"), wall(hostile));
  writeFileSync(join(scratch, "stained.toml"), `base = "limestone"
years = 60
[parameters]
reach = 1
spare = "none"
[[step]]
op = "thicken"
layer = "rust-stain"
rate = "0.01um"
where = "y < reach * 1m"
`);
  patina("preprocess", "wall.obj", "-o", "wall.exr", ...bake);
  for (const [name, reach] of [["flush", 0.8], ["drip<b>", 0.2]]) {
    patina("grow", "wall.exr", "-o", `${name}.exr`, "--recipe", join(scratch, "stained.toml"), "--so2", "400",
           "--set", `reach=${reach}`, "--set", `spare=${join(scratch, "notes.txt")}`);
  }
  patina("inspect", join(scratch, "flush.exr"), join(scratch, "drip<b>.exr"), "--by", "part", "-o", "report.html", ...picture);
});

test("a report sets two designs side by side, with their stains in false colour", async () => {
  const { page, faults } = await open("report.html");
  const [flush, drip] = await colouredShares(page, "section img");
  assert.ok(Math.abs(flush / drip - 4) < 1, `${flush} and ${drip}`);
  const [left, right] = await Promise.all([0, 1].map((i) => page.locator("section img").nth(i).boundingBox()));
  assert.ok(left!.y === right!.y && left!.x + left!.width <= right!.x);

  const stains = await page.locator("tr", { hasText: "rust-stain" }).allInnerTexts();
  assert.deepEqual(stains.map((row) => Math.round(Number(/([\d.]+)%/.exec(row)![1]) / 10)), [8, 2]);
  assert.equal(await page.locator("figcaption", { hasText: "flush: " }).count(), 5);
  assert.equal(await page.locator("svg").count(), 2);
  assert.match(await page.locator(".warnings").innerText(), /so2 of 400 is outside the range of ISO 9223/);
  assert.deepEqual(faults, []);
});

test("a report keeps names as text, and holds no path", async () => {
  const { page } = await open("report.html");
  assert.equal(await page.locator("h1").innerText(), "How flush and drip<b> will weather");
  assert.ok(await page.getByRole("cell", { name: hostile, exact: true }).count());
  assert.equal(await page.locator("b, script, [onerror]").count(), 0);
  assert.ok(!readFileSync(join(scratch, "report.html"), "utf8").includes(scratch));
});

test("a report fits a phone, and prints on a few pages of A4 with no table cut off", async () => {
  await expectToFit((await open("report.html", phone)).page);
  const { page } = await open("report.html", { viewport: { width: 673, height: 1000 } });
  await page.emulateMedia({ media: "print" });
  await expectToFit(page);
  const pages = (await page.pdf({ format: "A4" })).toString("latin1").match(/\/Type \/Page\b/g)!.length;
  assert.ok(pages >= 2 && pages <= 5, `${pages} pages`);
});

test("make review shows each asset, with its warnings and guesses first", async () => {
  mkdirSync(join(scratch, "meshes"));
  writeFileSync(join(scratch, "meshes/a.obj"), wall("CopperRoof"));
  writeFileSync(join(scratch, "meshes/b.obj"), wall(hostile));
  writeFileSync(join(scratch, "meshes/c.obj"), `mtllib c.mtl\nusemtl Brick\n${wall("Wall")}`);
  writeFileSync(join(scratch, "meshes/c.mtl"), `newmtl Brick\nmap_Kd ${join(scratch, "my files/gone.png")}\n`);
  execFileSync("make", ["-f", join(root, "scripts/batch/patina.mk"), "review", "RECIPE=auto",
                        `PATINA=${join(process.env.PATINA_BIN ?? join(root, "build/bin"), "patina")}`,
                        `MESHES=${join(scratch, "meshes")}`, `OUT=${join(scratch, "aged")}`,
                        `PREPROCESS_FLAGS=${bake.join(" ")}`, `REVIEW_FLAGS=${picture.join(" ")}`],
               { cwd: scratch, stdio: "pipe" });
  const { page, faults } = await open("aged/review.html", phone);
  assert.deepEqual(await page.locator("article h3").allInnerTexts(), ["c.obj", "b.obj", "a.obj"]);
  assert.match(await page.locator(".warnings").innerText(), /gone\.png/);
  assert.ok((await page.locator(".guesses").innerText()).includes(hostile));
  assert.match(await page.locator("article").last().innerText(), /copper for CopperRoof/);
  assert.deepEqual(await page.locator("img").evaluateAll((all: HTMLImageElement[]) => all.map((one) => one.naturalWidth)),
                   [192, 192, 192]);
  await expectToFit(page);
  assert.ok(!readFileSync(join(scratch, "aged/review.html"), "utf8").includes(scratch));
  assert.deepEqual(faults, []);
});
