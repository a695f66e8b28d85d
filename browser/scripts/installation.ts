// The files that the modules find under /warplab.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { copySources } from '../../site/src/build/sources';
import { INSTALLATION, TOOLS } from '../src/machine';
import { shippedHeader } from './system-headers';
import { clangPackage, modulesDir, places, repositoryDir } from './places';

// Emscripten's own interfaces and its graphics, and the intrinsics of other processors.
const UNWANTED_SYSTEM =
  /^(AL|EGL|GL\w*|KHR|SDL|X11|fakesdl|webgl|webgpu|sanitizer|uuid|emscripten)\/|intrin\.h$|arm_neon/;
const WANTED_CLANG =
  /^(cuda_wrappers\/|__(std|float|clang_cuda_(complex|math_forward))\w*\.h$|(std\w+|float|limits|inttypes|iso646|unwind|tgmath)\.h$)/;

export type Installation = Map<string, Uint8Array>;

export function installationFor(runtime: Uint8Array<ArrayBuffer>): Installation {
  const files: Installation = new Map();
  function addFolder(
    into: string,
    folder: string,
    keeps: (path: string) => boolean = () => true,
    edited: (path: string, bytes: Buffer) => Buffer = (_, bytes) => bytes,
  ): void {
    for (const path of readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort()) {
      if (keeps(path) && statSync(join(folder, path)).isFile())
        files.set(`${into}/${path}`, edited(path, readFileSync(join(folder, path))));
    }
  }

  const resources = join(modulesDir, 'clang-resources');
  mkdirSync(resources, { recursive: true });
  execFileSync('tar', [
    '-xf',
    join(clangPackage, 'llvm-resources.tar'),
    '-C',
    resources,
    '--exclude=include/c++',
    '--exclude=lib',
    '--exclude=share',
  ]);
  addFolder('lib/clang/include', join(resources, 'include'), (path) => WANTED_CLANG.test(path));
  addFolder(
    'lib/clang/system',
    join(places.system, 'include'),
    (path) => !UNWANTED_SYSTEM.test(path) || /^emscripten\/(version|em_types|em_macros)/.test(path),
    shippedHeader,
  );
  addFolder('lib/warplab/include', join(repositoryDir, 'include'));
  addFolder(
    'share/warplab/exercises',
    join(repositoryDir, 'exercises'),
    (path) => !path.endsWith('answers.toml'),
  );
  copySources(join(modulesDir, 'sources'));
  addFolder('share/warplab/sources', join(modulesDir, 'sources'));

  const offered = WebAssembly.Module.exports(new WebAssembly.Module(runtime)).map(
    ({ name }) => `${name}\n`,
  );
  files.set('lib/warplab/runtime.symbols', Buffer.from(offered.join('')));
  files.set(
    'lib/warplab/libwarplab_harness.a',
    readFileSync(join(modulesDir, 'libwarplab_harness.a')),
  );
  for (const tool of Object.keys(TOOLS))
    files.set(tool.slice(INSTALLATION.length + 1), Buffer.from('\0asm'));
  return files;
}

export function pack(files: Installation): Buffer<ArrayBuffer> {
  const listing = JSON.stringify([...files].map(([path, bytes]) => [path, bytes.length]));
  return Buffer.concat([Buffer.from(`${listing}\n`), ...files.values()]);
}
