// Real Chromium, and a scratch folder in which the real programs run. PATINA_BIN names their folder.
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";

export const root = resolve("../..");
export const scratch = mkdtempSync(join(tmpdir(), "patina-page-"));

export const desktop: BrowserContextOptions = { viewport: { width: 640, height: 420 } };
export const phone: BrowserContextOptions = { viewport: { width: 360, height: 640 }, isMobile: true, hasTouch: true };

export function patina(...words: string[]): string {
  const program = join(process.env.PATINA_BIN ?? join(root, "build/bin"), "patina");
  return execFileSync(program, [...words, "--quiet"], { cwd: scratch, encoding: "utf8" });
}

const browsers = new Map<string, Promise<Browser>>();

function browserWith(flags: string[]): Promise<Browser> {
  const executablePath = process.env.PATH?.split(delimiter).map((folder) => join(folder, "chromium")).find(existsSync);
  const args = ["--enable-unsafe-swiftshader", "--disable-quic", ...flags];
  if (!browsers.has(flags.join())) browsers.set(flags.join(), chromium.launch({ executablePath, args }));
  return browsers.get(flags.join())!;
}

export interface OpenPage {
  page: Page;
  /** Script errors, errors on the console, and requests for anything but the file itself. */
  faults: string[];
}

/** Opens a file of the scratch folder, which may end in a fragment, with no network. */
export async function open(file: string, screen = desktop, flags: string[] = []): Promise<OpenPage> {
  const context = await (await browserWith(flags)).newContext({ ...screen, offline: true });
  context.setDefaultTimeout(120_000);
  const page = await context.newPage();
  const [name, fragment] = file.split("#");
  const address = pathToFileURL(join(scratch, name)).href;
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => {
    if (!request.isNavigationRequest() && !/^(blob|data):/.test(request.url())) faults.push(request.url());
  });
  await page.goto(fragment ? `${address}#${fragment}` : address);
  return { page, faults };
}

after(async () => {
  await Promise.all([...browsers.values()].map(async (browser) => (await browser).close()));
  rmSync(scratch, { recursive: true });
});
