// A ```warplab fence holds commands, one a line. The page shows what they print.
import { basename, dirname, join, relative } from 'node:path';
import type MarkdownIt from 'markdown-it';
import { type Language, translator } from '../theme/language';
import { languageOf, type PageEnvironment } from './pages';
import { draft, repositoryDir, siteDir } from './settings';
import { examples } from './sources';
import { hasNvcc, runTool } from './warplab';

interface Command {
  /** As the reader would type them in the example's folder. */
  args: string[];
  folder: string;
  label: string;
  expectedStatus: number;
  /** How many lines of the output to show. */
  head: number;
  needsNvcc: boolean;
}

const isSource = (word: string) => word.endsWith('.cu');

function parseCommand(line: string): Command {
  const [command, notes = ''] = line.split(/\s+#\s*/);
  const words = command.trim().split(/\s+/);
  return {
    args: words.map((word) => (isSource(word) ? basename(word) : word)),
    folder: join(siteDir, dirname(words.find(isSource) ?? '.')),
    label: /\btab "([^"]+)"/.exec(notes)?.[1] ?? words[0],
    expectedStatus: Number(/\bexit (\d+)/.exec(notes)?.[1] ?? 0),
    head: Number(/\bhead (\d+)/.exec(notes)?.[1] ?? Infinity),
    needsNvcc: /\bneeds nvcc\b/.test(notes),
  };
}

function outputOf(command: Command, language: Language): string {
  const t = translator(language);
  if (command.needsNvcc && !hasNvcc()) {
    return t(
      'This example needs nvcc, which was not installed where this site was built.',
      '这个示例需要 nvcc，而构建本站的机器上没有安装它。',
    );
  }
  const [verb, ...rest] = command.args;
  // clang is on every machine that builds the site, so pages read the same wherever they are built.
  const compiles = ['run', 'check', 'profile'].includes(verb);
  const compiler = compiles ? ['--compiler', command.needsNvcc ? 'nvcc' : 'clang'] : [];
  const args = [verb, '--lang', language, ...compiler, ...rest];
  const { status, text } = runTool('warplab', args, command.folder);
  if (status !== command.expectedStatus) {
    throw new Error(`exit status ${status}, not ${command.expectedStatus}\n${text}`);
  }
  const lines = text.split('\n');
  return lines.length > command.head ? [...lines.slice(0, command.head), '…'].join('\n') : text;
}

/** The query that opens the same program, card and arguments in the playground. */
function playgroundQuery({ args, folder }: Command): Record<string, string> | undefined {
  const example = relative(repositoryDir, join(folder, args.find(isSource) ?? ''));
  if (!examples.includes(example)) return undefined;
  const after = (word: string) => (args.includes(word) ? args.slice(args.indexOf(word) + 1) : []);
  return { example, gpu: after('--gpu')[0] ?? '', args: after('--').join(' ') };
}

function transcript(line: string, page: PageEnvironment) {
  const command = parseCommand(line);
  const shown = {
    label: command.label,
    command: `warplab ${command.args.join(' ')}`,
    query: playgroundQuery(command),
  };
  try {
    return { ...shown, text: outputOf(command, languageOf(page.relativePath)) };
  } catch (error) {
    const text = `${page.relativePath}: warplab ${line}: ${(error as Error).message}`;
    if (!draft) throw new Error(text, { cause: error });
    console.warn(text);
    return { ...shown, text };
  }
}

export function outputs(md: MarkdownIt): void {
  const renderFence = md.renderer.rules.fence!;
  md.renderer.rules.fence = (tokens, at, options, page: PageEnvironment, renderer) => {
    const { info, content } = tokens[at];
    if (info.trim() !== 'warplab') return renderFence(tokens, at, options, page, renderer);
    const lines = content.split('\n').filter((line) => line.trim());
    const transcripts = lines.map((line) => transcript(line, page));
    return `<Terminal :transcripts="${md.utils.escapeHtml(JSON.stringify(transcripts))}" />\n`;
  };
}
