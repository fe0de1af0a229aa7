// Inputs near the size limit, each of a shape that makes a naive parser backtrack, recurse or rescan.
import { expect, test } from 'vitest';
import { parseInvitationToken } from '../../core/protocol/token.ts';
import { LIMITS } from '../../shared/base/limits.ts';
import { estimateTokens } from '../../shared/base/text/tokens.ts';
import { formatCodeSpan } from '../../shared/documents/constraints/fields.ts';
import { parseCommandLine } from '../../shared/documents/evals/arguments.ts';
import { EMPTY_CHAIN_HEAD, verifyChain } from '../../shared/documents/ledger/chain.ts';
import { validateConstraints } from '../../shared/documents/preflight/validate-constraints.ts';
import { parseTaskList } from '../../shared/documents/tasks/parse.ts';
import { withoutProgress, withProgress } from '../../shared/documents/tasks/progress.ts';
import { carryOverProgress } from '../../shared/documents/tasks/same-title.ts';
import { findImportPaths } from '../../shared/runtimes/claude-code/imports.ts';
import { preprocessFile } from '../../shared/runtimes/claude-code/preprocess.ts';
import { getRuleGlobs } from '../../shared/runtimes/claude-code/rule-scope.ts';
import { findImportMentions } from '../../shared/runtimes/gemini-cli/mentions.ts';
import { parseConfig } from '../../shared/sync/fleet/config.ts';
import { numbered, outcomeOf, withTimeLimit } from '../support/hostile.ts';

const FULL = LIMITS.fileBytes - 100;
const LINES = LIMITS.recordLines - 10;
/** Where each piece is processed separately, a smaller input is enough. */
const PART = 400_000;
const run = (piece, length = FULL) => piece.repeat(length / piece.length);

test.each([
  ['spaces', () => `${run(' ')}a`],
  ['one value', () => `- command: ${run('a')}`],
  ['braces', () => `- command: ${run('{')}`],
  ['backticks', () => `- command: ${run('`', PART)}a`],
  ['stars after a slash', () => `- pattern: /${run('*')}`],
  ['open comments', () => run('<!--')],
  ['severities', () => '- severity: warn\n'.repeat(LINES)],
  ['underlines over fields', () => '=\n'.repeat(LINES / 2) + '- path: a\n'.repeat(LINES / 2)],
  ['examples and patterns', () => '- pattern: b\n- catches: a\n'.repeat(3_000)],
])('a constraint is found after %s', (_, text) => {
  expect(withTimeLimit(() => validateConstraints(`## First\n${text()}\n## Last\n`)).constraints.at(-1).title).toBe(
    'Last',
  );
});

test('a value of many backticks can be written', () => {
  expect(formatCodeSpan(`a${run('`a', PART)}`).slice(0, 4)).toBe('``a`');
});

test.each([
  ['spaces', () => `-${run(' ')}a`],
  ['an open quote', () => `- owner: "${run('a')}`],
  ['ever deeper steps', () => numbered(2_800, (depth) => `${' '.repeat(depth)}- [ ] a\n`)],
  ['a long owner and many more', () => `- owner: ${run('A', FULL / 2)}\n${'- owner: b\n'.repeat(LINES)}`],
  ['as many of one title as fit', () => '- [x] a\n'.repeat(LINES)],
  ['fences that never close', () => '```a\n'.repeat(LINES)],
])('a task is found after %s', (_, text) => {
  expect(withTimeLimit(() => parseTaskList(`## First\n${text()}\n## Last\n- state: todo\n`)).at(-1).title).toBe('Last');
});

test('progress is tracked among thousands of duplicate tasks, and removed from a task with thousands of fields', () => {
  const [todo, ticked] = ['- [ ] a\n', '- [x] a\n'].map((line) => line.repeat(2_000));
  const after = todo.replace('- [ ] a\n', '');
  const text = withTimeLimit(() =>
    withProgress(after, carryOverProgress(withoutProgress(ticked, todo, 'ops').updates, todo, after)),
  );
  expect(text.match(/claimed/g)).toHaveLength(1_999);

  const [known, written] = ['note', 'question'].map((field) => `- [ ] a\n${`  - ${field}: b\n`.repeat(LINES)}`);
  expect(withTimeLimit(() => withoutProgress(written, known, 'ops')).text === known).toBe(true);
});

test.each([
  ['spaces', () => `a${run(' ')}a`],
  ['stars', () => `${run('*')}a`],
  ['brackets', () => run('[')],
  ['an open tag', () => `<a${run(' b', PART)}`],
  ['backticks', () => run('` ', PART)],
  ['nested quotes', () => `${run('>', PART)} @b`],
  ['nested lists', () => `${run('- ', PART)}@b`],
  ['comments', () => run('<!-- a -->\n', PART)],
  ['short lines', () => 'a\n'.repeat(100_000)],
])('an import is found after %s', (_, piece) => {
  const text = `${piece()}\n\n@last.md\n`;
  expect(withTimeLimit(() => findImportPaths(preprocessFile(text).prose, '/ws/CLAUDE.md', '/home')).at(-1)).toBe(
    '/ws/last.md',
  );
  expect(withTimeLimit(() => findImportMentions(text)).at(-1).specifier).toBe('last.md');
});

test('a rule’s scope is found in very large front matter', () => {
  expect(withTimeLimit(() => getRuleGlobs(`paths: src\nmore: ${run('[')}\n`))).toEqual(['src']);
});

test.each([
  ['brackets', () => `name: ${run('[', PART)}`, 'nested more than 40 levels deep'],
  ['lists', () => `name:\n${run('- ', PART)}`, 'nested more than 40 levels deep'],
  ['closers', () => run(']', PART), 'line 2'],
  ['keys', () => numbered(10_000, (at) => `k${at}:\n`), '"k0" is not a setting'],
  ['aliases', () => `boot: [${numbered(20_000, (at) => `&a${at} a, *a${at},`)}]`, '500 aliases'],
])('steward.yaml is refused for its %s', (_, text, cause) => {
  expect(withTimeLimit(() => outcomeOf(() => parseConfig(`format: 1\n${text()}`))).message).toContain(cause);
});

test.each(['a', ' ', '.', '"', '\\', '记'])('the small parsers terminate on a run of %j', (piece) => {
  const text = run(piece, piece === 'a' ? FULL : PART);
  const signing = { hashOf: () => '', isSigned: () => false };
  expect(withTimeLimit(() => estimateTokens(text))).toBeGreaterThan(0);
  expect(withTimeLimit(() => outcomeOf(() => parseInvitationToken(`steward1.${text}`))).message).toContain('damaged');
  expect(withTimeLimit(() => verifyChain(`${text}\n`, signing, EMPTY_CHAIN_HEAD)).verdict).toBe('altered');
  expect(withTimeLimit(() => outcomeOf(() => parseCommandLine(`${text} '`))).message.slice(0, 21)).toBe(
    'A quote is not closed',
  );
});
