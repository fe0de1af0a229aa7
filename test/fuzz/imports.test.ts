import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findImportPaths } from '../../shared/runtimes/claude-code/imports.ts';
import { preprocessFile } from '../../shared/runtimes/claude-code/preprocess.ts';
import { getRuleGlobs } from '../../shared/runtimes/claude-code/rule-scope.ts';
import { findImportMentions } from '../../shared/runtimes/gemini-cli/mentions.ts';
import { runs, textOf } from '../support/hostile.ts';

const markdown = textOf([
  ...'\n\n  `*_[]()<>\\#@a'.split(''),
  ...['- ', '1. ', '> ', '    ', '```', '---\n', '===', '<!--', '<div>', '<pre>', '[a]: b'].map((mark) => `\n${mark}`),
  '---\n',
  '<!--',
  '-->',
  ' @a.md',
  ' @~/b',
  ' @../c\\ d',
]);

const isInOrder = (ranges, text) =>
  ranges.every(({ from, to }, at) => from >= (ranges[at - 1]?.to ?? 0) && from < to && to <= text.length);

test('what Claude Code sends and removes maps back to the file, and its imports are absolute paths', () => {
  fc.assert(
    fc.property(markdown, (text) => {
      const { decoded, body, removed, prose } = preprocessFile(text);
      expect(isInOrder(removed, decoded)).toBe(true);
      const origins = body.text.split('').map((_, at) => decoded[body.toFileOffset(at)]);
      expect(origins.join('').replaceAll('\r', '\n')).toBe(body.text.replaceAll('\r', '\n'));
      expect(findImportPaths(prose, '/ws/CLAUDE.md', '/home').filter((path) => !/^(?:\w:)?\//.test(path))).toEqual([]);
    }),
    runs(600),
  );
});

test('Gemini’s mentions are words of the file, in order', () => {
  fc.assert(
    fc.property(markdown, (text) => {
      const mentions = findImportMentions(text);
      expect(isInOrder(mentions, text)).toBe(true);
      for (const { from, to, specifier } of mentions) expect(text.slice(from, to)).toBe(`@${specifier}`);
    }),
    runs(300),
  );
});

test('a rule’s scope is a list of strings, whatever its front matter', () => {
  expect(getRuleGlobs('paths: &a [src, *a]\n')).toEqual(['src']);
  fc.assert(
    fc.property(textOf([...'[]{},"\n '.split(''), '&a ', '*a', '**/*.ts', '\n  - ', 'paths: ', '1'], 10), (yaml) => {
      expect(getRuleGlobs(`paths: ${yaml}`).filter((glob) => typeof glob !== 'string')).toEqual([]);
    }),
    runs(200),
  );
});
