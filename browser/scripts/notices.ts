import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { browserDir, places } from './places';

/** The licences of what the modules hold besides warplab. */
export function notices(): string {
  const emscripten = join(places.system, '../..');
  const fromDebian = (name: string) => `/usr/share/doc/${name}/copyright`;
  return Object.entries({
    'LLVM, clang, lld, libc++ and compiler-rt': join(places.tools, 'llvm-source/llvm/LICENSE.TXT'),
    Emscripten: join(emscripten, 'LICENSE'),
    musl: join(emscripten, 'system/lib/libc/musl/COPYRIGHT'),
    Binaryen: join(browserDir, 'node_modules/binaryen/LICENSE'),
    fzstd: join(browserDir, 'node_modules/fzstd/LICENSE'),
    Boost: fromDebian('libboost-dev'),
    Eigen: fromDebian('libeigen3-dev'),
    CLI11: fromDebian('libcli11-dev'),
    '{fmt}': fromDebian('libfmt-dev'),
    'JSON for Modern C++': fromDebian('nlohmann-json3-dev'),
    'toml++': fromDebian('libtomlplusplus-dev'),
    xxHash: fromDebian('libxxhash-dev'),
  })
    .map(([name, file]) => `${name}\n${'='.repeat(name.length)}\n\n${readFileSync(file, 'utf8')}`)
    .join('\n\n');
}
