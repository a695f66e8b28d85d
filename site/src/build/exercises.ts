// Reads exercises/exercises.toml, from which every exercise's page and list is made.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import type { PageData } from 'vitepress';
import type { Exercise, Sort } from '../exercises/exercise';
import type { Language } from '../theme/language';
import { languageOf, pageIdOf } from './pages';
import { findRepository } from './repository';
import { repositoryDir } from './settings';

type Text = Partial<Record<Language, string>>;

interface Entry {
  name: string;
  lesson: string;
  sort?: Sort;
  title: Text;
  task: Text;
  hints?: Text[];
}

const exercisesDir = join(repositoryDir, 'exercises');
const catalogue = parse(readFileSync(join(exercisesDir, 'exercises.toml'), 'utf8'));

export function starterOf(name: string): string {
  return join(exercisesDir, name, 'starter.cu');
}

export function exercisesIn(language: Language): Exercise[] {
  return (catalogue.exercise as unknown as Entry[]).map((entry) => {
    const { name, lesson, sort = 'write', title, task, hints = [] } = entry;
    const wording = (text?: Text) => {
      if (!text?.[language]) throw new Error(`exercises.toml: a text of ${name} lacks ${language}`);
      return text[language].trim();
    };
    return {
      name,
      lesson: `lessons/${lesson}`,
      sort,
      title: wording(title),
      task: wording(task),
      hints: hints.map(wording),
    };
  });
}

/** The pages that VitePress makes of `exercises/[name].md`. */
export function exerciseRoutes(language: Language) {
  const repository = findRepository();
  return exercisesIn(language).map(({ name }) => ({
    params: { name, repository },
    content: `<<< @/../exercises/${name}/starter.cu\n`,
  }));
}

/** The exercise whose page this is, by its path from site/. */
export function exerciseOn(path: string): Exercise | undefined {
  return exercisesIn(languageOf(path)).find(({ name }) => pageIdOf(path) === `exercises/${name}`);
}

/** Gives each page the exercises that it shows, and no others, in its front matter. */
export function addExerciseData(page: PageData): void {
  const language = languageOf(page.relativePath);
  const root = language === 'zh' ? 'zh/' : '';
  const id = pageIdOf(page.relativePath);
  const all = exercisesIn(language);
  const listed = all.filter(({ lesson }) => id === lesson || id === 'exercises/');
  if (listed.length > 0) {
    page.frontmatter.exercises = listed.map(({ name, lesson, sort, title }) => ({
      name,
      lesson,
      sort,
      title,
    }));
  }

  const at = all.findIndex(({ name }) => id === `exercises/${name}`);
  if (at < 0) return;
  const linkTo = (other?: Exercise) =>
    other ? { text: other.title, link: `/${root}exercises/${other.name}` } : false;
  page.title = all[at].title;
  Object.assign(page.frontmatter, {
    exercise: all[at],
    prev: linkTo(all[at - 1]),
    next: linkTo(all[at + 1]),
  });
}
