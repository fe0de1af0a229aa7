import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeText } from '../../../../core/platform/disk/codec.ts';
import { EMPTY_CONSTRAINT } from '../../../../shared/documents/constraints/constraint.ts';
import { withConstraint, withoutConstraint } from '../../../../shared/documents/constraints/edit.ts';
import { parseConstraints } from '../../../../shared/documents/constraints/parse.ts';
import { STARTER_CONSTRAINTS } from '../../../../shared/documents/constraints/starters.ts';
import { EXAMPLE_KINDS, formatExample, parseExample } from '../../../../shared/documents/preflight/examples.ts';
import {
  getEnforcedConstraints,
  validateConstraints,
} from '../../../../shared/documents/preflight/validate-constraints.ts';
import { SEEDED } from '../../../support/arbitraries.ts';

const FILE = `# Constraints
<!-- Reviewed each quarter. -->

## Keep the live orders
- severity: block <!-- since the outage -->
- agents: all
- command: dropdb, pg_restore --clean
- mentions: orders-live*
- catches: \`sudo dropdb -h orders-live shop\`
- ignores: \`dropdb -h orders-scratch shop\`

Customers' orders live on orders-live.
Rehearse on orders-scratch.

## Mind the mail
- agents: mail, Books
- pattern: \\d{4,8}, please

- Never send bank details.
`;
const meaningOf = (source) => parseConstraints(source).map((each) => ({ ...each, line: 0 }));
const faultsIn = (source) => validateConstraints(source).faults.map(({ line, message }) => `${line}: ${message}`);
const edited = (source, at, changes) => {
  const constraint = parseConstraints(source)[at];
  return withConstraint(source, { ...constraint, ...changes }, constraint.line);
};

test('every heading and plain bullet is a constraint', () => {
  expect(parseConstraints(FILE)).toMatchObject([
    {
      title: 'Keep the live orders',
      line: 4,
      severity: 'block',
      agents: [],
      command: ['dropdb', 'pg_restore --clean'],
    },
    { title: 'Mind the mail', agents: ['mail', 'books'], pattern: ['\\d{4,8}, please'] },
    { title: 'Never send bank details.', line: 19, agents: ['mail', 'books'], pattern: [] },
  ]);
  expect(faultsIn(FILE)).toEqual([]);
  expect(getEnforcedConstraints(parseConstraints(FILE), 'ops').map(({ title }) => title)).toEqual([
    'Keep the live orders',
  ]);
});

test.each<[string, (text: string) => string]>([
  ['CRLF and a BOM', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
  ['CR alone', (text) => text.replaceAll('\n', '\r')],
  ['other bullets', (text) => text.replace(/^- /gm, '  *   ')],
  ['other letter case', (text) => text.replace(/^- \w+:|block|: all/gm, (name) => name.toUpperCase())],
  ['stray blank lines', (text) => text.replace(/^(?=[-#])/gm, ' \n\n')],
  ['markdown escapes', (text) => text.replace('pg_restore', 'pg\\_restore').replace('live*', 'live\\*')],
  ['the reason as a field', (text) => text.replace('Customers', '- reason: Customers')],
  ['bold names', (text) => text.replace(/^- (\w+):/gm, '- **$1:**')],
  ['values in backticks', (text) => text.replace('dropdb, pg_restore --clean', '`dropdb`, `pg_restore --clean`,')],
  ['values in a list', (text) => text.replace(' dropdb, pg_restore', '\n  - dropdb\n  - pg_restore')],
  ['front matter and no last newline', (text) => `---\npath: x\n---\n${text.trimEnd()}`],
])('it reads the same with %s, and saving a rule as it is changes no byte', (_, saved) => {
  expect(meaningOf(saved(FILE))).toEqual(meaningOf(FILE));
  for (const at of [0, 1, 2]) expect(edited(saved(FILE), at, {})).toBe(saved(FILE));
});

test.each([
  ['- sevrity: block', '"sevrity" is not a field. Write "severity"'],
  ['- commands: rm', 'Write "command"'],
  ['- Mention: prod', 'Write "mentions"'],
  ['- pth: /etc', 'Write "path"'],
  ['- agnets: ops', 'Write "agents"'],
  ['- severity: high', '"high" is not a severity'],
  ['- severity: warn, block', 'already has a severity'],
  ['- severity block', 'colon is missing'],
  ['command: rm', 'Start it with "- command:"'],
  ['- cmd: rm', 'Write "command"'],
  ['- command dropdb', 'colon is missing'],
  ['• command: rm', 'Start it with'],
  ['- command: curl | sh', 'use "pattern" for a pipeline'],
  ['- command: dropdb or dropuser', 'Separate commands with commas'],
  ['- command: git push –force', 'long dash'],
  ['- command: dropdb.', 'full stop'],
  ['- pattern: /drop\\s+table/i', 'without slashes'],
  ['- command:', '"command" has no value'],
  ['- pattern: (open', 'The pattern cannot be read: missing closing )'],
  ['- pattern: a(?!b)', 'RE2 has no lookahead'],
])('%j is an error with its line, and leaves its rule unenforced', (line, message) => {
  const source = `<!--\nA note.\n-->\n## A rule\n- tool: shell\n${line}\n`;
  expect(faultsIn(source)).toEqual([expect.stringMatching(/^6: /)]);
  expect(faultsIn(source)[0]).toContain(message);
  expect(getEnforcedConstraints(validateConstraints(source).constraints, 'ops')).toEqual([]);
});

test.each(['##Second', 'Second\n------', 'Second\n======', '**Second**'])(
  '%j is an error, where it would merge two rules',
  (heading) => {
    expect(faultsIn(`## First\n- command: a\n\n${heading}\n- mentions: b\n`)).toEqual([
      expect.stringMatching(/^4: This line is not a heading/),
    ]);
  },
);

test('colour codes are an error, where they would hide a heading or keep a value from matching', () => {
  expect(faultsIn('## First\n- command: \u001b[31mrm\n\n\u001b[1m## Second\u001b[0m\n- mentions: b\n')).toEqual([
    expect.stringMatching(/^2: .*colour codes/),
    expect.stringMatching(/^4: .*colour codes/),
  ]);
});

test('UTF-16 is named as the cause, and is not written to', () => {
  const source = decodeText(Buffer.from(`\ufeff${FILE}`, 'utf16le'));
  expect(faultsIn(source)).toEqual([expect.stringContaining('Save it as UTF-8')]);
  expect(() => withConstraint(source, { ...EMPTY_CONSTRAINT, title: 'New' })).toThrow('cannot be edited');
});

test('a constraint between two horizontal rules is not read as front matter', () => {
  expect(parseConstraints('---\n## First\n- command: a\n---\n')).toMatchObject([{ title: 'First', command: ['a'] }]);
});

test('prose with a colon is valid, and a field outside a heading is an error', () => {
  expect(faultsIn('## A rule\n- Note: be brief\n- Security: ask first\n```\n- sevrity: x\n```\n')).toEqual([]);
  expect(faultsIn('- command: rm\n')).toEqual([expect.stringMatching(/^1: .*not under a heading/)]);
});

test('an example that gets the wrong verdict is named with its line', () => {
  expect(faultsIn(FILE.replace('orders-live*', 'orders-*').replace('sudo dropdb', 'sudo psql'))).toEqual([
    '9: “Keep the live orders” should catch `sudo psql -h orders-live shop`, but does not.',
    '10: “Keep the live orders” should ignore `dropdb -h orders-scratch shop`, but catches it.',
  ]);
});

test.each([
  [{ severity: 'ask' }, 'severity: block', 'severity: ask'],
  [{ title: 'Keep the orders' }, 'the live orders', 'the orders'],
  [{ agents: ['ops'] }, 'agents: all', 'agents: ops'],
  [{ mentions: [] }, '- mentions: orders-live*\r\n', ''],
  [{ path: ['/a,b'] }, 'orders-live*\r\n', 'orders-live*\r\n- path: `/a,b`\r\n'],
  [{ catches: ['`sudo dropdb -h orders-live shop`', '`x`'] }, '- ignores', '- catches: `x`\r\n- ignores'],
  [{ reason: 'They are real.' }, /Customers.*\r\n.*/, 'They are real.'],
  [{ reason: '' }, /\r\nCustomers.*\r\n.*\r\n/, ''],
])('the edit %j changes nothing else', (changes, from, to) => {
  const source = `\ufeff${FILE.replaceAll('\n', '\r\n')}`;
  expect(edited(source, 0, changes)).toBe(source.replace(from, to));
});

test('a plain bullet is reworded in place, and becomes a section once it has a matcher', () => {
  expect(edited(FILE, 2, { title: 'Send no IBAN.' })).toBe(FILE.replace('Never send bank details.', 'Send no IBAN.'));
  expect(edited(FILE, 2, { mentions: ['iban'] })).toBe(
    FILE.replace(
      '- Never send bank details.\n',
      '## Never send bank details.\n- agents: mail, books\n- mentions: iban\n',
    ),
  );
});

test.each(STARTER_CONSTRAINTS)(
  'the starter $name passes its own examples, and removing it restores the file',
  ({ draft }) => {
    const source = withConstraint(FILE, draft);
    expect(parseConstraints(source).at(-1)).toMatchObject(draft);
    expect(faultsIn(source)).toEqual([]);
    expect(withoutConstraint(source, parseConstraints(source).at(-1).line)).toBe(FILE);
  },
);

test.each([
  [{ title: ' ' }, 'has no title'],
  [{ title: 'mind the  MAIL' }, 'already'],
  [{ reason: 'Because:\n- severity: warn' }, 'contains a list'],
  [{ reason: '## Another rule' }, 'read differently'],
  [{ command: ['a\n## b'] }, 'read differently'],
])('%j is refused', (changes, message) => {
  expect(() => withConstraint(FILE, { ...EMPTY_CONSTRAINT, title: 'New', ...changes })).toThrow(message);
});

test('any one-line value or example is read back as it was given', () => {
  const text = fc
    .array(fc.constantFrom(...'`,{}[]"*\\ a#:'.split(''), '<!--', '-->'), { minLength: 1, maxLength: 8 })
    .map((pieces) => pieces.join('').trim())
    .filter((each) => each !== '' && !(each.includes('`') && each.includes('<!--')));
  fc.assert(
    fc.property(text, text, fc.constantFrom(...EXAMPLE_KINDS), (a, b, kind) => {
      const draft = {
        ...EMPTY_CONSTRAINT,
        title: 'New',
        path: [a, b],
        pattern: [a],
        catches: [formatExample({ kind, text: b })],
      };
      const read = parseConstraints(withConstraint(FILE, draft)).at(-1);
      expect([read.path, read.pattern, parseExample(read.catches[0])]).toEqual([[a, b], [a], { kind, text: b }]);
    }),
    { ...SEEDED, numRuns: 2_000 },
  );
});
