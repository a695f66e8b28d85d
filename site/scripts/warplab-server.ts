import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { binDir } from '../src/build/settings';

export interface Served {
  /** As it was printed, with the token. */
  address: URL;
  process: ChildProcess;
  /** Does as Ctrl-C would, and gives the exit status. */
  stop(): Promise<number>;
}

/** Starts `warplab serve` for a built course, on any free port. */
export async function startServing(
  course: string,
  options: string[] = [],
  environment: Record<string, string> = {},
): Promise<Served> {
  const usual = ['--course', course, '--port', '0', '--compiler', 'clang', '--lang', 'en'];
  const child = spawn(join(binDir, 'warplab'), ['serve', ...usual, ...options], {
    env: { ...process.env, ...environment },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  const [printed] = await Promise.race([once(child.stdout, 'data'), exited]);
  const address = /http:\S+/.exec(String(printed))?.[0];
  if (!address) throw new Error(`warplab serve did not start: ${printed}`);
  return {
    address: new URL(address),
    process: child,
    async stop() {
      child.kill('SIGINT');
      return (await exited)[0];
    },
  };
}
