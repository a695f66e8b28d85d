// What the playground can open, and the cards that it can simulate.
import { defineLoader } from 'vitepress';
import { exercisesIn } from '../build/exercises';
import { draft, siteDir } from '../build/settings';
import { examples } from '../build/sources';
import { runTool } from '../build/warplab';
import type { Exercise } from '../exercises/exercise';
import type { Language } from '../theme/language';

export interface Files {
  examples: string[];
  exercises: Record<Language, Exercise[]>;
  gpus: string[];
}

declare const data: Files;
export { data };

function gpuNames(): string[] {
  try {
    const { gpus } = JSON.parse(runTool('warplab', ['gpus', '--json', '-'], siteDir).text);
    return gpus.map(({ name }: { name: string }) => name);
  } catch (error) {
    if (draft) return [];
    throw error;
  }
}

export default defineLoader({
  load: (): Files => ({
    examples,
    exercises: { en: exercisesIn('en'), zh: exercisesIn('zh') },
    gpus: gpuNames(),
  }),
});
