// What a built course holds besides its pages.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { notebookPath } from '../exercises/exercise';
import { exercisesIn, starterOf } from './exercises';
import { notebookFor } from './notebook';
import { findRepository } from './repository';
import { base } from './settings';
import { copySources } from './sources';

export function writeExtras(builtDir: string): void {
  const write = (path: string, text: string) => {
    mkdirSync(dirname(join(builtDir, path)), { recursive: true });
    writeFileSync(join(builtDir, path), text);
  };
  const repository = findRepository();
  for (const language of ['en', 'zh'] as const) {
    for (const exercise of exercisesIn(language)) {
      const starter = readFileSync(starterOf(exercise.name), 'utf8');
      const notebook = notebookFor(exercise, starter, language, repository);
      write(notebookPath(language, exercise.name), notebook);
    }
  }
  copySources(join(builtDir, 'sources'));
  // Last, since `warplab serve` takes this file to mean that the course is whole.
  write('course.json', `${JSON.stringify({ schema: 1, base })}\n`);
}
