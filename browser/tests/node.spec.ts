import binaryen from 'binaryen';
import { execFileSync, spawnSync } from 'node:child_process';
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  readdirSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { modulesDir, repositoryDir } from '../scripts/places';
import { nothing } from '../src/descriptors';
import { lowered } from '../src/lowering';
import { COMMAND } from '../src/machine';
import { MemoryVolume } from '../src/memory-volume';
import { Process } from '../src/process';
import { expect, read, test } from './fixtures';

test('the packed package checks, profiles and teaches outside the checkout', () => {
  const home = mkdtempSync(join(tmpdir(), 'warplab 家-'));
  const options = {
    cwd: home,
    encoding: 'utf8',
    env: { PATH: process.env.PATH, HOME: home },
  } as const;
  const npm = (...words: string[]) =>
    execFileSync('npm', [...words, '--silent', '--offline'], options).trim();
  npm(
    'install',
    '--global',
    '--prefix',
    home,
    `./${npm('pack', join(repositoryDir, 'build/npm'))}`,
  );
  const warplab = (...words: string[]) => spawnSync(join(home, 'bin/warplab'), words, options);

  cpSync(join(repositoryDir, 'examples'), join(home, 'examples'), { recursive: true });
  const visible = () => readdirSync(home).filter((name) => !name.startsWith('.'));
  const before = visible();
  const checked = warplab('check', 'examples/transpose.cu', '--json', 'found.json');
  expect(checked.status, checked.stderr).toBe(1);
  expect(JSON.parse(readFileSync(join(home, 'found.json'), 'utf8')).findings[0].kind).toBe('race');
  expect(visible().filter((name) => !before.includes(name))).toEqual(['found.json']);

  writeFileSync(
    join(home, 'inlined.cu'),
    '__device__ void put(int* p) { *p = 1; }\n__global__ void k(int* p) { put(p); }\n' +
      'int main() { k<<<1, 1>>>(nullptr); }\n',
  );
  expect(warplab('check', 'inlined.cu').stderr).toMatch(/^inlined\.cu:1: error/m);

  // Two files, of which one is as Windows saves it.
  mkdirSync(join(home, '两个 文件'));
  writeFileSync(
    join(home, '两个 文件/a.cu'),
    '\ufeff#include "a.h"\r\n__global__ void k() { printf("é\\n"); }\r\nvoid go() { k<<<1, 1>>>(); cudaDeviceSynchronize(); }\r\n',
    'utf16le',
  );
  writeFileSync(join(home, '两个 文件/a.h'), 'void go();\n');
  writeFileSync(join(home, '两个 文件/b.cpp'), '#include "a.h"\nint main() { go(); }\n');
  const profiled = warplab('profile', '两个 文件/a.cu', '两个 文件/b.cpp');
  expect(profiled.stdout, profiled.stderr).toBe('é\n');
  expect(profiled.stderr).toContain('modelled');

  expect(warplab('learn', 'init', 'work').status).toBe(0);
  const listed = () => JSON.parse(readFileSync(join(home, 'work/warplab-progress.json'), 'utf8'));
  const [file] = execFileSync('find', ['work', '-name', '*vector-add.cu'], options).split('\n');
  writeFileSync(join(home, file), read('exercises/vector-add/solution.cu'));
  const graded = warplab('learn', 'check', '--dir', 'work');
  expect(graded.status, graded.stdout + graded.stderr).toBe(0);
  expect(listed().exercises['vector-add'].passed).toBe(true);
  rmSync(home, { recursive: true });
});

test("the executor's own tests pass as WebAssembly", () => {
  const module = new WebAssembly.Module(
    lowered(binaryen, readFileSync(join(modulesDir, 'exec_tests.wasm'))),
  );
  const volume = new MemoryVolume();
  let output = '';
  const log = { write: (bytes: Uint8Array) => (output += Buffer.from(bytes)) };
  const machine = {
    volumeOf: () => volume,
    module: () => module,
    lower: () => new Uint8Array(),
    interruption: () => 0,
  };
  const start = {
    executable: COMMAND,
    arguments: ['tests', '--gtest_brief=1', '--gtest_random_seed=1'],
    environment: {},
    folder: '/',
  };
  expect(new Process(machine, start, [nothing, log, log]).run(), output).toBe(0);
  expect(output).toMatch(/PASSED +\] \d{2,} tests/);
});
