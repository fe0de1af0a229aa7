// None of these is timed: one that backtracked or recursed without end would not finish at all.
import fc from 'fast-check';
import picomatch from 'picomatch/posix.js';
import { expect, test } from 'vitest';
import { EMPTY_CONSTRAINT } from '../../../../shared/documents/constraints/constraint.ts';
import { evaluateAction } from '../../../../shared/documents/preflight/evaluate.ts';
import { compileWildcard } from '../../../../shared/documents/preflight/glob.ts';
import { findPatternProblem, matchPattern } from '../../../../shared/documents/preflight/match-pattern.ts';
import { mayMatch } from '../../../../shared/documents/preflight/pattern-prefilter.ts';
import { SEEDED } from '../../../support/arbitraries.ts';

const PLACE = { cwd: '/w', workspace: '/w', home: '/h' };
const verdictOf = (matchers, command) =>
  evaluateAction([{ ...EMPTY_CONSTRAINT, title: 'x', ...matchers }], { command }, PLACE).verdict;
const joined = (pieces, maxLength = 12) =>
  fc.array(fc.constantFrom(...pieces), { maxLength }).map((each) => each.join(''));

test.each([
  { pattern: ['^echo (a+)+$'] },
  { mentions: ['*a*a*a*a*a*a*a*a*a*a*b'] },
  { path: ['**/*a*a*a*a*a*a*a*a*b/**/**/**/c'] },
  { mentions: ['{a,b}'.repeat(60)] },
])('%j terminates on a long word', (matchers) => {
  expect(verdictOf(matchers, `echo ${'a'.repeat(20_000)}!; cat ${'aaaaaaaaaaaaaaaaaaaaaaaaaa/'.repeat(200)}`)).toBe(
    'allow',
  );
});

test.each([
  ['substitutions', `${'$('.repeat(3_000)}dropdb x${')'.repeat(3_000)}`],
  ['brackets', `${'( '.repeat(3_000)}dropdb x`],
  ['wrappers', `${'sudo env '.repeat(3_000)}dropdb x`],
  ['evals', `${'eval '.repeat(3_000)}dropdb x`],
  ['doubling variables', `a=xx; ${'a=$a$a; '.repeat(200)}dropdb $a`],
  ['braces', `dropdb ${'{a,b}'.repeat(200)}`],
  ['pipes', `${'echo a | '.repeat(5_000)}dropdb x`],
  ['finds', `find ${'-exec find '.repeat(200)}-exec dropdb x`],
  ['a megabyte', `echo ${'word '.repeat(200_000)}; dropdb x`],
])('a command is still caught behind %s', (_, command) => {
  expect(verdictOf({ command: ['dropdb'] }, command)).toBe('block');
});

test('no text makes the check throw', () => {
  const pieces = [
    ...'$(){}[]<>|&;`"\'\\\n #=*~-'.split(''),
    ' ',
    '<<',
    'EOF',
    'sudo ',
    'sh -c ',
    'ssh ',
    'rm ',
    'for ',
    'do ',
    '/a',
    'xargs ',
    '\0',
  ];
  const rule = { command: ['rm -r'], path: ['/a/**'], mentions: ['a*'] };
  fc.assert(
    fc.property(joined(pieces, 30), (command) => {
      expect(['allow', 'block']).toContain(verdictOf(rule, command));
    }),
    { ...SEEDED, numRuns: 5_000 },
  );
});

test('wildcards match as they do in picomatch', () => {
  fc.assert(
    fc.property(joined(['a', 'b', '*', '?', '[a-b]', '[^a]'], 6), joined(['a', 'b', 'c'], 6), (glob, text) => {
      fc.pre(glob !== '' && text !== '');
      expect(compileWildcard(glob)(text)).toBe(picomatch.isMatch(text, glob));
    }),
    { ...SEEDED, numRuns: 3_000 },
  );
});

test('the shortcut never rules out a pattern that matches', () => {
  const pieces = [
    ...'aabbK()|?*+.^$ '.split(''),
    '(?i)',
    '(?:',
    '(?P<a>',
    '{0,1}',
    '{2}',
    '{',
    '[ab]',
    '[]a]',
    '[[:alpha:]]',
    '\\b',
    '\\.',
    '\\x61',
    '\\141',
    '\\pL',
    '\\Qa\\E',
  ];
  let matched = 0;
  fc.assert(
    fc.property(joined(pieces, 7), joined('abAk. \u212a'.split(''), 5), (pattern, text) => {
      if (findPatternProblem(pattern) || matchPattern(pattern, [text]) === undefined) return;
      matched++;
      expect(mayMatch(pattern, text.toLowerCase())).toBe(true);
    }),
    { ...SEEDED, numRuns: 40_000 },
  );
  expect(matched).toBeGreaterThan(5_000);
});

test.each(['(?i)drop\\s+table', '\\b(dropdb|flushall)\\b', 'curl .*\\| *sh', 'a|kubectl'])(
  'the shortcut rules out %s for a listing command',
  (pattern) => {
    expect(mayMatch(pattern, 'ls -l')).toBe(false);
  },
);
