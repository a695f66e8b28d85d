import { relative } from 'node:path';
import type { DefaultTheme } from 'vitepress';
import { exerciseOn } from './exercises';
import { siteDir } from './settings';

type SplitPage = NonNullable<DefaultTheme.LocalSearchOptions['miniSearch']>['_splitIntoSections'];

// Chinese has no spaces, so it is indexed as overlapping pairs of characters. VitePress sends this
// function to the browser as text: it must not use anything outside itself.
function tokenize(text: string): string[] {
  const runs: string[] = text.match(/\p{Script=Han}+|[A-Za-z0-9]+/gu) ?? [];
  return runs.flatMap((run) =>
    run.length > 1 && /\p{Script=Han}/u.test(run)
      ? Array.from({ length: run.length - 1 }, (_, at) => run.slice(at, at + 2))
      : [run],
  );
}

// An exercise's page has no Markdown file for VitePress to read. Its hints are left out, since a
// search should not give them away. For any other page, undefined leaves the work to VitePress.
function exerciseSections(file: string) {
  const exercise = exerciseOn(relative(siteDir, file));
  return exercise && [{ titles: [exercise.title], text: `${exercise.name} ${exercise.task}` }];
}

export const search: DefaultTheme.Config['search'] = {
  provider: 'local',
  options: {
    miniSearch: {
      options: { tokenize },
      searchOptions: { combineWith: 'AND' },
      _splitIntoSections: exerciseSections as SplitPage,
    },
    locales: {
      zh: {
        translations: {
          button: { buttonText: '搜索', buttonAriaLabel: '搜索' },
          modal: {
            displayDetails: '显示详细列表',
            resetButtonTitle: '清除搜索内容',
            backButtonTitle: '关闭搜索',
            noResultsText: '没有找到',
            footer: {
              selectText: '选择',
              selectKeyAriaLabel: '回车键',
              navigateText: '切换',
              navigateUpKeyAriaLabel: '上箭头',
              navigateDownKeyAriaLabel: '下箭头',
              closeText: '关闭',
              closeKeyAriaLabel: 'Esc 键',
            },
          },
        },
      },
    },
  },
};
