// Programs that were recorded on an H100 print its bytes.
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { repositoryDir } from '../scripts/places';
import { expect, programsIn, read, sample, test, wholeText } from './fixtures';

/** What each of the others is refused for. */
const REFUSED: Record<string, RegExp> = {
  'async_copy.cu': /cuda\/barrier.* needs nvcc/,
  'errors_recoverable.cu': /needs threads/,
  'streams_events.cu': /needs threads/,
  'cub_algorithms.cu': /needs nvcc/,
  'thrust_algorithms.cu': /needs nvcc/,
  'dynamic_parallelism.cu': /needs nvcc/,
};

function recording(path: string): string {
  const plain = path.replace(/cu$/, 'out');
  return existsSync(join(repositoryDir, plain))
    ? read(plain)
    : JSON.parse(read(path.replace(/cu$/, 'json'))).stdout;
}

const folders = [
  'hardware/isa',
  'hardware/counters',
  'hardware/runtime',
  'hardware/libraries',
  'programs/headers',
  'programs/instructions',
];
// times.cu prints the card's timings.
programsIn(...folders.map((folder) => `tests/${folder}`))
  .filter((path) => !path.endsWith('/times.cu'))
  .forEach((path, index) => {
    test(path, async ({ job }) => {
      sample(index);
      const reply = await job({ command: 'run', source: wholeText(path) }, { timeout: 250 });
      const refusal = REFUSED[basename(path)];
      if (refusal) expect(reply.output).toMatch(refusal);
      expect(reply.status, reply.output).toBe(refusal ? 125 : 0);
      if (refusal) return;
      // A job's output holds standard error too.
      const own = /(warplab: .*|^main.cu:\d+: .* Assertion .*)\n/gm;
      expect(reply.printed.replace(reply.report.compiler_output ?? '', '').replace(own, '')).toBe(
        recording(path),
      );
    });
  });
