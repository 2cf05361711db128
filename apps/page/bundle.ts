// Makes dist/page.html, which the programs fill with an asset, and dist/patina-ages.js, for users' own three.js code.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";

import { buildSync } from "esbuild";

function minified(file: string): string {
  return buildSync({ entryPoints: [file], bundle: true, minify: true, target: "es2022", write: false }).outputFiles[0].text;
}

const licence = `/* This page holds three.js.\n${readFileSync("node_modules/three/LICENSE", "utf8")}*/\n`;
const page = readFileSync("src/page.html", "utf8")
  .replace("<!--style-->", () => minified("src/page.css"))
  .replace("<!--script-->", () => licence + minified("src/main.ts"));
mkdirSync("dist", { recursive: true });
writeFileSync("dist/page.html", page);
buildSync({
  entryPoints: ["src/ages-material.ts"],
  outfile: "dist/patina-ages.js",
  bundle: true,
  external: ["three"],
  format: "esm",
});
