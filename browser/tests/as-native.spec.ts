// Findings, counters and marks are those of warplab for Linux, with its clang.
import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { repositoryDir } from '../scripts/places';
import {
  expect,
  nativeJson,
  nativeReport,
  programsIn,
  read,
  sample,
  test,
  type Json,
} from './fixtures';

const kindsAndLines = (report: Json) =>
  report.findings.map(({ kind, line }: Json) => `${kind} ${line}`).sort();

const hazardRows = read('tests/hardware/hazards/expected.tsv')
  .split('\n')
  .map((row) => row.split('\t'));
const faulty = programsIn('tests/hardware/faults', 'tests/hardware/hazards').flatMap((path) => {
  const rows = hazardRows.filter(([program]) => program === basename(path)).map((row) => row[1]);
  return (rows.length > 0 ? rows : ['']).map((words) => [path, words]);
});

faulty.forEach(([path, words], index) => {
  test(`check ${path} ${words}`, async ({ job }) => {
    sample(index);
    const native = nativeReport('check', path, words);
    const reply = await job({ command: 'check', source: read(path), arguments: words });
    expect(kindsAndLines(reply.report), reply.output).toEqual(kindsAndLines(native));
    expect(reply.status, reply.output).toBe(native.exit_status);
  });
});

function memoryCounters(report: Json): Json {
  return report.launches.map(({ kernel, same_as }: Json, index: number) => [
    kernel,
    Object.entries(report.launches[same_as ?? index].metrics).filter(([name]) =>
      /^l1tex__(t_(requests|sectors)_pipe_lsu_mem_\w+_op_\w+\.sum|data_pipe_lsu_wavefronts_mem_shared)/.test(
        name,
      ),
    ),
  ]);
}

programsIn('site/examples').forEach((path, index) => {
  test(`profile ${path}`, async ({ job }) => {
    sample(index);
    const native = nativeReport('profile', path);
    const reply = await job(
      { command: 'profile', example: path, source: read(path) },
      { timeout: 250 },
    );
    expect(reply.status, reply.output).toBe(native.exit_status);
    for (const [, counters] of memoryCounters(native)) expect(counters.length).toBeGreaterThan(8);
    expect(memoryCounters(reply.report)).toEqual(memoryCounters(native));
  });
});

const mark = ({ passed, points, problems }: Json) => ({
  passed,
  points,
  problems: problems.map(({ reason, line }: Json) => `${reason} ${line}`),
});

const exercises = readdirSync(join(repositoryDir, 'exercises')).filter((name) =>
  existsSync(join(repositoryDir, 'exercises', name, 'starter.cu')),
);
exercises.forEach((name, index) => {
  test(`grade ${name}`, async ({ job }) => {
    sample(index);
    for (const file of ['starter', 'solution']) {
      const path = `exercises/${name}/${file}.cu`;
      const reply = await job({ command: 'grade', exercise: name, source: read(path) });
      expect(reply.verdict?.passed, `${file}: ${reply.output ?? reply.message}`).toBe(
        file === 'solution',
      );
      const native = nativeJson(['learn', 'check', name, '--file', path, '--json', '-']);
      expect(mark(reply.verdict), reply.output).toEqual(mark(native));
    }
  });
});
