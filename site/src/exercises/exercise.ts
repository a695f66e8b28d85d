import type { Tone } from '../kit/parts';
import type { Translate } from '../theme/language';

export type Sort = 'write' | 'fix' | 'tune';

export interface ExerciseSummary {
  name: string;
  /** The id of its lesson's page. */
  lesson: string;
  sort: Sort;
  title: string;
}

/** In one language. Its texts are plain, but for `code` in backticks. */
export interface Exercise extends ExerciseSummary {
  task: string;
  hints: string[];
}

export function describeSort(sort: Sort, t: Translate): { text: string; tone: Tone } {
  return {
    write: { text: t('Write the code', '编写代码'), tone: 'blue' as const },
    fix: { text: t('Find the bug', '找出错误'), tone: 'red' as const },
    tune: { text: t('Remove the bottleneck', '消除瓶颈'), tone: 'amber' as const },
  }[sort];
}

/** In the built site. The Pages workflow puts that folder on a branch of its name, for Colab. */
export function notebookPath(language: string, name: string): string {
  return `notebooks/${language}/${name}.ipynb`;
}

/** Nothing if the repository's OWNER/NAME is not known. */
export function cloudLinks(repository: string, language: string, name: string) {
  if (!repository) return undefined;
  return {
    colab: `https://colab.research.google.com/github/${repository}/blob/${notebookPath(language, name)}`,
    codespaces: `https://codespaces.new/${repository}?quickstart=1`,
  };
}
