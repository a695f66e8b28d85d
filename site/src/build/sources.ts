// The programs that the playground opens. A built course carries them, so that `warplab serve`
// needs no source tree.
import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { exercisesIn, starterOf } from './exercises';
import { repositoryDir } from './settings';

export const exampleFolders = [
  'site/examples',
  'cuda/samples',
  'cuda/gallery',
  'tests/hardware/faults',
] as const;

/** As paths from the repository's root. */
function filesIn(folder: string, names: RegExp): string[] {
  return readdirSync(join(repositoryDir, folder))
    .filter((name) => names.test(name))
    .sort()
    .map((name) => `${folder}/${name}`);
}

export const examples = exampleFolders.flatMap((folder) => filesIn(folder, /\.cu$/));

export function copySources(into: string): void {
  const headers = [...exampleFolders, 'cuda/common'].flatMap((each) => filesIn(each, /\.(cu)?h$/));
  for (const path of [...examples, ...headers]) cpSync(join(repositoryDir, path), join(into, path));
  for (const { name } of exercisesIn('en')) {
    cpSync(starterOf(name), join(into, 'exercises', `${name}.cu`));
  }
}
