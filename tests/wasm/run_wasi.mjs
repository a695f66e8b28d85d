// node run_wasi.mjs MODULE.wasm [arguments]: runs a WASI command, without access to files.
// Importing `process` would open its streams, which makes them non-blocking.
/* global process, WebAssembly */
import { readFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { WASI } from 'node:wasi';

// From version 19 on, node can crash when it collects garbage during a fast call to WASI.
setFlagsFromString('--no-turbo-fast-api-calls');

const args = process.argv.slice(2);
const wasi = new WASI({ version: 'preview1', args, env: process.env, returnOnExit: true });
const { instance } = await WebAssembly.instantiate(readFileSync(args[0]), {
  wasi_snapshot_preview1: wasi.wasiImport,
});
process.exitCode = wasi.start(instance);
