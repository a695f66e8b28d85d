// What a tab and a terminal each provide to run warplab's modules.
import type { Conversation } from './conversation';
import { MemoryVolume } from './memory-volume';
import type { Start } from './process';
import type { Volume } from './volume';

export type ModuleName = 'clang' | 'ptxgen' | 'warplab' | 'runtime';

export interface Machine {
  volumeOf(path: string): Volume;
  module(name: ModuleName): WebAssembly.Module;
  /** Turns a program's 64-bit memory into a 32-bit one. Set only if the other modules are so. */
  lower?(program: Uint8Array): Uint8Array<ArrayBuffer>;
  /** The signal that the user has sent, or 0. Busy programs call it often. */
  interruption(): number;
  onStart?(stage: 'prepare' | 'compile' | 'run'): void;
  /** True if it has done a child's work in some other way. */
  standsIn?(child: Start): boolean;
  conversation?: Conversation;
  terminal?: {
    size(): [rows: number, columns: number];
    takeSingleKeys(on: boolean): void;
    awaitInput(milliseconds: number): boolean;
  };
}

export const INSTALLATION = '/warplab';
export const COMMAND = `${INSTALLATION}/bin/warplab`;
export const TEMPORARY_FOLDER = `${INSTALLATION}/tmp`;
export const CACHE_FOLDER = '/cache';

export function jobStart(request: string, seconds: number): Start {
  return {
    executable: COMMAND,
    arguments: ['job', request, String(seconds)],
    environment: { TMPDIR: TEMPORARY_FOLDER, WARPLAB_CACHE_DIR: CACHE_FOLDER },
    folder: TEMPORARY_FOLDER,
  };
}

/** The files in `bin` only stand for these. */
export const TOOLS: Record<string, ModuleName> = {
  [COMMAND]: 'warplab',
  [`${INSTALLATION}/bin/clang`]: 'clang',
  [`${INSTALLATION}/bin/wasm-ld`]: 'clang',
  [`${INSTALLATION}/bin/ptxgen`]: 'ptxgen',
};

export function needsLowering(): boolean {
  // A module with a 64-bit table, a 64-bit memory and a relaxed multiply-add.
  const probe = [
    0, 97, 115, 109, 1, 0, 0, 0, 1, 6, 1, 96, 1, 123, 1, 123, 3, 2, 1, 0, 4, 4, 1, 112, 4, 0, 5, 3,
    1, 4, 0, 10, 13, 1, 11, 0, 32, 0, 32, 0, 32, 0, 253, 133, 2, 11,
  ];
  return !WebAssembly.validate(new Uint8Array(probe));
}

/** The archive is a line of JSON that lists paths and sizes, and then the files. */
export function unpackInstallation(archive: Uint8Array, version: string): MemoryVolume {
  const volume = new MemoryVolume();
  let at = archive.indexOf(10) + 1;
  const listing: [string, number][] = JSON.parse(new TextDecoder().decode(archive.subarray(0, at)));
  // To the cache, another version's files have changed.
  const changed = BigInt(`0x${version.slice(0, 12)}`);
  listing.forEach(([path, size], index) => {
    const identity = BigInt(index) + (1n << 40n);
    volume.put(`${INSTALLATION}/${path}`, archive.subarray(at, (at += size)), changed, identity);
  });
  volume.makeFolders(TEMPORARY_FOLDER);
  return volume;
}
