// Times the engine in Chromium, on both of its paths, beside the native interpreter on one core.
import { chromium, type Page } from '@playwright/test';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { browserOptions } from './chromium';
import { repositoryDir } from './places';
import { read, wholeText } from './sources';
import { startStaticHost } from './static-host';

const FIRST_PROGRAM = 'site/examples/vector_add.cu';
const KERNELS = 'bench/kernel_times.cu';
// A third launch would be reused, not run.
const ROUNDS = '2';
const median = (values: number[]) => values.sort((a, b) => a - b)[values.length >> 1];

async function timeJob(page: Page, request: Record<string, string>, lowered: boolean) {
  return page.evaluate(
    async ([request, lowered]) => {
      const { job } = await import(`${location.origin}/warplab.js`);
      let started = performance.now();
      let megabytes = 0;
      const reply = await job(request, {
        lowered,
        timeout: 600,
        onProgress({ stage, total }: { stage: string; total: number }) {
          if (stage === 'download') [started, megabytes] = [performance.now(), total / 1e6];
        },
      });
      if (reply.status || reply.error) throw new Error(reply.output ?? reply.message);
      return {
        seconds: (performance.now() - started) / 1000,
        megabytes,
        output: String(reply.output),
      };
    },
    [request, lowered] as const,
  );
}

function kernelTimes(output: string): Map<string, number> {
  return new Map(
    [...output.matchAll(/^(\w+) +([\d.]+) /gm)].map(([, name, time]) => [name, Number(time)]),
  );
}

const { origin, server } = await startStaticHost();

async function openTab() {
  const browser = await chromium.launch(browserOptions);
  const page = await browser.newPage();
  await page.goto(origin);
  return { browser, page };
}

for (const lowered of [false, true]) {
  console.log(lowered ? '\nLowered' : '64-bit memory');
  const cold = await openTab();
  const source = `#include <cmath>\n${read(FIRST_PROGRAM)}`;
  const other = await timeJob(cold.page, { command: 'run', source }, lowered);
  console.log(`with headers that do not come precompiled: first run ${other.seconds.toFixed(2)} s`);
  await cold.browser.close();

  const { browser, page } = await openTab();
  for (const example of [FIRST_PROGRAM, 'cuda/samples/matmul.cu']) {
    const edit = (command: string, turn: number) =>
      timeJob(
        page,
        {
          command,
          example,
          source: `${read(example)}\nint edit = ${turn};\n`,
          arguments: example.startsWith('cuda') ? '--tiny' : '',
        },
        lowered,
      );
    const first = await edit('run', 0);
    console.log(
      `${example}: first run ${first.seconds.toFixed(2)} s, after ${first.megabytes.toFixed(1)} MB`,
    );
    for (const command of ['run', 'check', 'profile']) {
      const seconds = [];
      for (let turn = 1; turn <= 5; ++turn)
        seconds.push((await edit(command, turn + command.length * 10)).seconds);
      console.log(`  edit to result, ${command}: ${median(seconds).toFixed(2)} s`);
    }
  }

  const here = kernelTimes(
    (
      await timeJob(
        page,
        { command: 'run', source: wholeText(KERNELS), arguments: ROUNDS },
        lowered,
      )
    ).output,
  );
  await browser.close();
  const words = [
    'run',
    KERNELS,
    '--compiler',
    'clang',
    '--jobs',
    '1',
    '-O3',
    '-std=c++17',
    '--',
    ROUNDS,
  ];
  const native = kernelTimes(
    execFileSync(join(repositoryDir, 'build/bin/warplab'), words, {
      cwd: repositoryDir,
      env: { ...process.env, WARPLAB_JIT: 'off' },
      encoding: 'utf8',
    }),
  );
  let logSum = 0;
  for (const [name, time] of native) {
    const ratio = time / here.get(name)!;
    logSum += Math.log(ratio);
    console.log(
      `${name.padEnd(16)} native ${time.toFixed(1).padStart(7)} ms, speed here ${ratio.toFixed(2)}`,
    );
  }
  console.log(`geometric mean ${Math.exp(logSum / native.size).toFixed(2)}`);
}
server.close();
