import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Exercise } from '../exercises/exercise';
import { type Language, translator } from '../theme/language';
import { repositoryDir } from './settings';

/** The manual's cell for Colab, so that the two cannot differ. */
function installationCommands(): string[] {
  const manual = readFileSync(join(repositoryDir, 'docs/install.md'), 'utf8');
  const cell = /(?:^!.*\n)*^!.*install-here.*/m.exec(manual)?.[0];
  if (!cell) throw new Error('docs/install.md has no notebook cell that runs install-here');
  return cell.split('\n').map((line) => line.slice(1));
}

/** Keeps text outside backticks from being read as Markdown, HTML or mathematics. */
function asMarkdown(text: string): string {
  return text.replace(/`[^`]*`|[\\*_<>[\]$#]/g, (found) =>
    found.startsWith('`') ? found : `&#${found.charCodeAt(0)};`,
  );
}

/** An exercise as a notebook that installs warplab. `repository` is OWNER/NAME, or empty. */
export function notebookFor(
  { name, title, task, hints }: Exercise,
  starter: string,
  language: Language,
  repository: string,
): string {
  const t = translator(language);
  const prose = (...paragraphs: string[]) => ({
    cell_type: 'markdown',
    source: paragraphs.join('\n\n'),
  });
  const code = (...lines: string[]) => ({
    cell_type: 'code',
    execution_count: null,
    outputs: [],
    source: lines.join('\n'),
  });
  const hint = (text: string, at: number) =>
    `<details><summary>${t(`Hint ${at + 1}`, `提示 ${at + 1}`)}</summary>\n\n${asMarkdown(text)}\n\n</details>`;

  const cells = [
    prose(
      `# ${asMarkdown(title)}`,
      asMarkdown(task),
      t(
        'No GPU is needed. The first cell builds warplab from the address in `REPOSITORY`, which takes several minutes. Then edit and run the second cell, and run the third to have it judged.',
        '不需要 GPU。第一个单元格会从 `REPOSITORY` 中的地址获取并构建 warplab，需要几分钟。之后修改并运行第二个单元格，再运行第三个进行评判。',
      ),
    ),
    code(
      `REPOSITORY = "${repository && `https://github.com/${repository}`}"  # @param {type:"string"}`,
      'import shlex',
      '!test -d warplab || git clone --depth=1 -- {shlex.quote(REPOSITORY)} warplab',
      ...installationCommands().map((command) => `!test -x ~/.local/bin/warplab || ${command}`),
    ),
    code(`%%writefile ${name}.cu`, starter.trimEnd()),
    code(`!~/.local/bin/warplab learn check ${name} --file ${name}.cu --lang ${language}`),
    prose(...hints.map(hint)),
  ];
  const notebook = {
    cells: cells.map((cell, at) => ({ id: `cell-${at}`, metadata: {}, ...cell })),
    metadata: { kernelspec: { name: 'python3', display_name: 'Python 3' } },
    nbformat: 4,
    nbformat_minor: 5,
  };
  return `${JSON.stringify(notebook, null, 1)}\n`;
}
