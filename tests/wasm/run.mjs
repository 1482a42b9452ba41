// Runs a test program that has no system beneath it. It cannot print, so a panic shows as a trap
// whose stack names the test.
import { readFileSync } from "node:fs";

Error.stackTraceLimit = 50;
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
process.exitCode = instance.exports.main();
console.log(process.exitCode === 0 ? "test result: ok" : "test result: FAILED");
