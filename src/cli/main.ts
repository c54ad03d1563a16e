#!/usr/bin/env node
import { enableCompileCache } from "node:module";
import { runProgram } from "./program.js";

// The commands' own code is imported later, and so is compiled only on a first run.
enableCompileCache();

// A reader such as `head` may close the pipe once it has enough.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });
}

await runProgram();
