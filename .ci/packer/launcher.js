#!/usr/bin/env node
// Runs the binary that came in the optional package for this system.
"use strict";
const { spawn } = require("child_process");
const { constants } = require("os");

// To cardscan, status 2 means that there is no verdict.
function fail(message) {
  console.error(`cardscan: ${message}`);
  process.exit(2);
}

const name = `@cardscan/${process.platform}-${process.arch}`;
let binary;
try {
  binary = require.resolve(`${name}/bin/cardscan${process.platform === "win32" ? ".exe" : ""}`);
} catch {
  fail(`the package ${name}, which holds the binary, is not installed; install it too, and do not omit optional packages`);
}

const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  process.on(signal, () => child.kill(signal));
}
child.on("error", (error) => fail(`cannot run ${binary}: ${error.message}`));
child.on("exit", (status, signal) => process.exit(status ?? 128 + constants.signals[signal]));
