// Packs the modules of `cmake --preset engine` as build/engine, for a site, and build/npm.
import binaryen from 'binaryen';
import { buildSync, type BuildOptions } from 'esbuild';
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { lowered } from '../src/lowering';
import { installationFor, pack } from './installation';
import { notices } from './notices';
import { browserDir, clangPackage, modulesDir, places, repositoryDir } from './places';
import { withHeaders } from './precompiled-headers';

type Bytes = Uint8Array<ArrayBuffer>;

const hashOf = (bytes: Uint8Array | string) =>
  createHash('sha256').update(bytes).digest('hex').slice(0, 16);

/** Lowering and compressing take most of the time, and most inputs have not changed. */
function remembered(kind: string, input: Bytes, make: (input: Bytes) => Uint8Array): Bytes {
  const file = join(modulesDir, 'packed', `${hashOf(input)}.${kind}`);
  mkdirSync(join(file, '..'), { recursive: true });
  if (!existsSync(file)) writeFileSync(file, make(input));
  return readFileSync(file);
}

function bundle(entry: string, options: BuildOptions = {}): Bytes {
  const entryPoints = [join(browserDir, 'src', entry)];
  const { outputFiles } = buildSync({
    entryPoints,
    bundle: true,
    format: 'esm',
    target: 'es2022',
    ...options,
    write: false,
  });
  return outputFiles[0].contents as Bytes;
}

function writeFolder(name: string, files: Record<string, Uint8Array | string>): void {
  const folder = join(repositoryDir, 'build', name);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  for (const [file, bytes] of Object.entries({ ...files, 'NOTICES.txt': notices() }))
    writeFileSync(join(folder, file), bytes, { mode: file === 'main.js' ? 0o755 : 0o644 });
}

const built = (name: string) => readFileSync(join(modulesDir, `${name}.wasm`));
const narrow = (name: string) =>
  remembered('lowered', built(name), (bytes) => lowered(binaryen, bytes));
const modules = {
  clang: readFileSync(join(clangPackage, 'llvm.core.wasm')),
  ptxgen: built('ptxgen'),
  warplab64: built('warplab'),
  runtime64: built('runtime'),
  warplab32: narrow('warplab'),
  runtime32: narrow('runtime'),
};
const files = installationFor(modules.runtime32);
const inputs = Buffer.concat([pack(files), modules.warplab32, modules.clang]);
const installation = remembered('installation', inputs, () =>
  pack(withHeaders(files, modules.warplab32, modules.clang)),
);
const parts = { ...modules, installation };
const lowerer = readFileSync(join(browserDir, 'node_modules/binaryen/index.js'));
const VERSION = JSON.stringify(hashOf(Object.values(parts).map(hashOf).join()));

// Not .zst, which some servers would have the browser unpack.
const assets = Object.entries({ ...parts, binaryen: lowerer, worker: bundle('worker.ts') }).map(
  ([key, bytes]) => {
    const packed = remembered('zstd', bytes, (input) =>
      execFileSync('zstd', ['-9', '-T0'], { input, maxBuffer: input.length }),
    );
    return { key, name: `${key}.${hashOf(packed)}.bin`, packed };
  },
);
const ASSETS = JSON.stringify(
  Object.fromEntries(assets.map(({ key, name, packed }) => [key, { name, size: packed.length }])),
);
writeFolder('engine', {
  ...Object.fromEntries(assets.map(({ name, packed }) => [name, packed])),
  'warplab.js': bundle('warplab.ts', { define: { VERSION, ASSETS } }),
});

writeFolder('npm', {
  ...parts,
  'binaryen.js': lowerer,
  'main.js': bundle('node/main.ts', { platform: 'node', define: { VERSION } }),
  'README.md': readFileSync(join(browserDir, 'npm-readme.md')),
  LICENSE: readFileSync(join(repositoryDir, 'LICENSE')),
  'package.json': JSON.stringify(
    {
      name: 'warplab',
      version: places.version,
      description: 'Run, check and profile CUDA C++ without a GPU',
      license: 'Apache-2.0',
      type: 'module',
      bin: { warplab: 'main.js' },
      engines: { node: '>=20' },
    },
    null,
    2,
  ),
});
