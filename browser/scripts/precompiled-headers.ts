// Parsing headers would be most of a first run, so the engine comes with some precompiled.
import { nothing } from '../src/descriptors';
import { precompiledIn } from '../src/kept-headers';
import { COMMAND, jobStart, unpackInstallation, type Machine } from '../src/machine';
import { Process } from '../src/process';
import { readWhole } from '../src/volume';
import { pack, type Installation } from './installation';

type Bytes = Uint8Array<ArrayBuffer>;

// CUDA's alone, which all others build on, and those of the course's first programs.
const SOURCES = ['int main() {}', '#include <cstdio>\n#include <vector>\nint main() {}'];

/** What a job leaves in the cache, under the same keys. */
function headersFor(source: string, files: Installation, module: Machine['module']): Installation {
  const volume = unpackInstallation(pack(files), '0');
  const machine: Machine = {
    volumeOf: () => volume,
    module,
    lower: (program) => new Uint8Array(program),
    standsIn: (child) => child.executable !== COMMAND && !child.arguments.includes('-emit-pch'),
    interruption: () => 0,
  };
  const start = jobStart(JSON.stringify({ command: 'run', source }), 60);
  new Process(machine, start, [nothing, nothing, nothing]).run();
  const made = precompiledIn(volume);
  if (made.length !== 2) throw new Error(`${made.length} headers were precompiled, not one a side`);
  return new Map(
    made.map(({ key, path }) => [`lib/warplab/precompiled/${key}`, readWhole(volume, path)]),
  );
}

export function withHeaders(files: Installation, warplab: Bytes, clang: Bytes): Installation {
  const [command, compiler] = [warplab, clang].map((bytes) => new WebAssembly.Module(bytes));
  const module: Machine['module'] = (name) => (name === 'warplab' ? command : compiler);
  return SOURCES.reduce(
    (all, source) => new Map([...all, ...headersFor(source, all, module)]),
    files,
  );
}
