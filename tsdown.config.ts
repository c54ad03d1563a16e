import { defineConfig } from "tsdown";
import { bundledLicences } from "./scripts/bundled-licences.js";
import { wholeSheets } from "./scripts/whole-sheets.js";

export default defineConfig([
  {
    entry: { index: "src/index.ts", analyze: "src/cli/main.ts", "draw-worker": "src/charts/draw-worker.ts" },
    platform: "node",
    target: "node26",
    fixedExtension: false,
    // The declarations in dist/types come from tsc.
    dts: false,
    clean: ["dist/*.js"],
    // Development dependencies are bundled: only the parts in use ship, and they start sooner. So is zod, which is
    // installed only for the public types. Vega looks for an optional canvas.
    deps: { onlyBundle: false, alwaysBundle: [/^zod(\/|$)/], neverBundle: ["canvas"] },
    // Comments are a third of the bundled code, and are read at every start.
    outputOptions: { comments: false },
    plugins: [bundledLicences(), wholeSheets()],
    logLevel: "warn",
  },
  // The script and the styles that the HTML report embeds.
  {
    entry: "src/present/html/client/page.ts",
    outDir: "dist/page",
    copy: "src/present/html/client/*.css",
    platform: "browser",
    format: "iife",
    outputOptions: { entryFileNames: "page.js" },
    target: "es2022",
    minify: true,
    // It shares the code that scores a report, and must take no more of those modules than it calls.
    deps: { onlyBundle: false, neverBundle: [/^node:/] },
    treeshake: { moduleSideEffects: false },
    dts: false,
    logLevel: "warn",
  },
]);
