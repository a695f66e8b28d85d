// VitePress's `<<< file#name`, made strict: a name that is not there ends the build, where
// VitePress would show the whole file.
import { readFileSync } from 'node:fs';
import { relative } from 'node:path';
import type MarkdownIt from 'markdown-it';
import { translator } from '../theme/language';
import { excerpt } from './excerpt';
import { languageOf, type PageEnvironment } from './pages';
import { repositoryDir } from './settings';
import { examples } from './sources';

export function includes(md: MarkdownIt): void {
  const renderFence = md.renderer.rules.fence!;
  md.renderer.rules.fence = (tokens, at, options, page: PageEnvironment, renderer) => {
    const token: (typeof tokens)[number] & { src?: [file: string, name: string] } = tokens[at];
    let caption: string | undefined = token.meta?.caption;
    if (token.src) {
      const [file, name] = token.src;
      const path = relative(repositoryDir, file);
      try {
        token.content = excerpt(readFileSync(file, 'utf8'), name);
      } catch (error) {
        const reason = (error as Error).message;
        throw new Error(`${page.relativePath}: cannot include ${path}: ${reason}`, {
          cause: error,
        });
      }
      page.includes?.push(file);
      token.src = undefined;
      token.info = token.info.replace(/^cuh?\b/, 'cuda');
      caption = path;
    }
    const t = translator(languageOf(page.relativePath));
    const file = md.utils.escapeHtml(caption ?? '');
    const link = examples.includes(file)
      ? `<PlaygroundLink :query="{ example: '${file}' }" />`
      : '';
    const footer = file ? `<div class="code-file">${file}${link}</div>` : '';
    return renderFence(tokens, at, options, page, renderer)
      .replace('title="Copy Code"', `title="${t('Copy code', '复制代码')}"`)
      .replace(/<\/div>\s*$/, () => `${footer}</div>`);
  };
}
