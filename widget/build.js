// Builds the widget into the Python package, which ships it.

import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const outdir = "../bot/page";
const common = { bundle: true, minify: true, charset: "utf8", target: ["chrome86", "firefox101", "safari16.4"] };

rmSync(outdir, { recursive: true, force: true });
cpSync("static", outdir, { recursive: true });

const styles = await build({ ...common, entryPoints: ["src/styles/all.css"], write: false });
await build({ ...common, entryPoints: ["src/widget.ts"], outdir, format: "iife" });
const { metafile } = await build({
  ...common,
  entryPoints: ["src/main.tsx"],
  outdir,
  format: "esm",
  splitting: true,
  metafile: true,
  define: { STYLES: JSON.stringify(styles.outputFiles[0].text) },
});

const bundled = new Set(
  Object.keys(metafile.inputs).flatMap((path) => path.match(/^node_modules\/([^/]+)/)?.[1] ?? []),
);
const licences = [...bundled].sort().map((name) => `${name}\n\n${readFileSync(`node_modules/${name}/LICENSE`)}`);
writeFileSync(`${outdir}/licences.txt`, licences.join("\n\n"));
