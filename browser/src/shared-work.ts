// The host's headers are precompiled in a second worker while this one does the device's. A worker
// cannot wait for another, so the job is then given up, and started again with both at hand.
import { TOOLS } from './machine';
import type { MemoryVolume } from './memory-volume';
import type { Start } from './process';
import { readWhole, resolve } from './volume';

const after = ({ arguments: words }: Start, option: string) => words[words.indexOf(option) + 1];
const outputsOf = (pass: Start) => ['-o', '-dependency-file'].map((option) => after(pass, option));
const precompiles = (pass: Start) => pass.arguments.includes('-emit-pch');

/** For the second worker. It gives nothing if the pass fails. */
export function outputsAfter(volume: MemoryVolume, pass: Start, run: () => number): Uint8Array[] {
  for (const path of outputsOf(pass)) volume.makeFolders(resolve(path, '..'));
  return run() === 0 ? outputsOf(pass).map((path) => readWhole(volume, path)) : [];
}

/** One for each job. */
export class SharedWork {
  /** While it is set, the job's output and result are worthless. */
  awaited?: Promise<Uint8Array[]>;
  private outputs: Uint8Array[] = [];
  private mayAsk = true;

  constructor(
    private readonly volume: MemoryVolume,
    private readonly ask: (pass: Start) => Promise<Uint8Array[]>,
  ) {}

  /** Whether the process has been dealt with, and so need not run. */
  takes(start: Start): boolean {
    if (!precompiles(start)) {
      if (this.awaited) throw new Error('the job must wait for its headers');
      // A program must not run twice.
      this.mayAsk &&= start.executable in TOOLS;
      return false;
    }
    if (!after(start, '-triple').startsWith('wasm')) return false;
    if (this.mayAsk) this.awaited = this.ask(start);
    const outputs = this.outputs.splice(0);
    outputs.forEach((bytes, index) => this.volume.put(outputsOf(start)[index], bytes));
    return this.mayAsk || outputs.length > 0;
  }

  async wait(): Promise<void> {
    this.outputs = (await this.awaited) ?? [];
    this.awaited = undefined;
    this.mayAsk = false;
  }
}
