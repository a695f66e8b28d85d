// Highlighting for the three languages that Shiki lacks.
import type { LanguageRegistration, ShikiTransformer } from 'shiki';
import { constants, coordinates, keywords, types } from '../theme/cuda-words';

type Rule = { name: string; match: string } | { name: string; begin: string; end: string };

const rule = (name: string, pattern: RegExp): Rule => ({ name, match: pattern.source });
const words = (name: string, list: string[]): Rule => ({
  name,
  match: `\\b(?:${list.join('|')})\\b`,
});

const commentsAndStrings: Rule[] = [
  rule('comment.line', /\/\/.*$/),
  { name: 'comment.block', begin: '/\\*', end: '\\*/' },
  rule('string.quoted', /"(?:\\.|[^"\\])*"/),
];

const cuda: Rule[] = [
  ...commentsAndStrings,
  rule('string.quoted', /'(?:\\.|[^'\\])'|(?<=#include )<[^>]+>/),
  rule('keyword.control.directive', /^\s*#\s*\w+/),
  rule('entity.name.tag.cuda', /<<<|>>>|\b__[a-z_]+__\b/),
  words('variable.cuda', coordinates),
  words('keyword.control', keywords),
  words('storage.type', types),
  words('constant.language', constants),
  rule('constant.numeric', /\b\d[\w.']*(?:(?<=[eE])[+-]\d+f?)?/),
  rule('entity.name.function', /\b[A-Za-z_]\w*(?=\s*(?:\(|<<<|<[\w, ]+><<<))/),
  rule('support.constant', /\bcuda[A-Z]\w+/),
];

const ptx: Rule[] = [
  ...commentsAndStrings,
  rule('entity.name.tag', /@!?%\w+|\$L\w+/),
  rule('variable.register', /%[\w.]+/),
  rule('keyword.control', /(?<![\w.])[a-z]\w*(?=(?:\.[\w:]+)+[\s;])|\b(?:ret|bra|exit|trap)\b/),
  rule('entity.name.function', /\.[a-zA-Z][\w:]*/),
  rule('constant.numeric', /\b\d\w*/),
];

const sass: Rule[] = [
  ...commentsAndStrings,
  rule('entity.name.tag', /@!?U?P[T\d]|\.L_\w+/),
  rule('variable.register', /\b(?:U?R(?:Z|\d+)|U?P[T\d]|SR_[\w.]+|SRZ)\b/),
  rule('entity.name.function', /\.\w+/),
  rule('keyword.control', /\b[A-Z][A-Z0-9_]+\b/),
  rule('constant.numeric', /\b\d[\w.]*/),
];

function grammar(name: string, aliases: string[], patterns: Rule[]): LanguageRegistration {
  return { name, aliases, scopeName: `source.${name}`, patterns, repository: {} };
}

export const codeThemes = {
  light: 'github-light-high-contrast',
  dark: 'github-dark-default',
} as const;

export const grammars = [
  grammar('cuda', ['cu', 'cuh'], cuda),
  grammar('ptx', [], ptx),
  grammar('sass', [], sass),
];

/** Tells the style sheet each line's indent, so that a long line wraps to the right of it. */
export const hangingIndents: ShikiTransformer = {
  line(element, number) {
    const indent = this.source.split('\n')[number - 1].search(/[^ ]/);
    if (indent > 0) element.properties.style = `--indent:${indent}`;
  },
};
