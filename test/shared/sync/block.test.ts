import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeText } from '../../../core/platform/disk/codec.ts';
import { FILE_TEMPLATES } from '../../../shared/documents/templates.ts';
import { withBlock, withoutBlock, wrapBlock } from '../../../shared/sync/boot-block/block-region.ts';
import { composeBlock } from '../../../shared/sync/boot-block/block.ts';
import { fileBytes, SEEDED } from '../../support/arbitraries.ts';

const CONSTRAINTS = `# Constraints

## Keep the live orders
- severity: block
- command: dropdb

Orders live on
orders-live.

## Mind the mail
- agents: mail, books

- Never send bank details.
`;
const compose = (shared, more = {}) => composeBlock({ agent: 'ops', shared, modes: {}, fileLimit: 20_000, ...more });

test('the boot block contains this agent’s rules, the foundation in full, and pointers to the rest', () => {
  const shared = {
    'constraints.md': CONSTRAINTS,
    'foundation.md': '# Acme\n<!-- a note -->\n\nWe sell tea.\n',
    'memory/shared.md': '- A fact.\n',
  };
  expect(compose(shared).text).toBe(
    '## Constraints\n- Keep the live orders (no exceptions): Orders live on orders-live.\n\n# Acme\n\nWe sell tea.\n\nShared with all agents: read memory/shared.md when you need it.',
  );
  expect(compose(shared, { agent: 'mail' }).text).toContain('- Mind the mail\n- Never send bank details.');
  expect(compose(shared, { modes: { 'foundation.md': 'off', 'memory/shared.md': 'full' } }).text).toMatch(
    /orders-live\.\n\n- A fact\.$/,
  );
});

test('constraints read the same with a BOM, CRLF, other bullets and other case', () => {
  const saved = `\ufeff${CONSTRAINTS.replaceAll('- severity: block', '* Severity:  BLOCK').replaceAll('\n', '\r\n')}`;
  expect(compose({ 'constraints.md': saved }).text).toBe(compose({ 'constraints.md': CONSTRAINTS }).text);
});

test.each([
  ['\n', '\r'],
  [' ', '\u00a0'],
])('constraints read the same with every %j saved as %j', (usual, saved) => {
  expect(compose({ 'constraints.md': CONSTRAINTS.replaceAll(usual, saved) })).toEqual(
    compose({ 'constraints.md': CONSTRAINTS }),
  );
});

test('the starter files add nothing to the block', () => {
  expect(
    compose(Object.fromEntries(FILE_TEMPLATES.filter(({ shared }) => shared).map(({ path, text }) => [path, text])))
      .text,
  ).toBe('');
});

test('the block stays within 30% of the limit: files become pointers first, and rules are removed last', () => {
  const shared = { 'constraints.md': CONSTRAINTS, 'foundation.md': 'We sell tea. '.repeat(100) };
  expect(compose(shared, { fileLimit: 1_000 })).toMatchObject({
    inclusion: { 'foundation.md': 'pointer', 'constraints.md': 'constraints' },
  });
  expect(compose(shared, { fileLimit: 200 }).inclusion['constraints.md']).toBe('no-room');
  for (let fileLimit = 50; fileLimit < 6_000; fileLimit += 50) {
    expect(wrapBlock(compose(shared, { fileLimit }).text).length).toBeLessThanOrEqual(fileLimit * 0.3);
  }
});

test('no shared text can close the block early', () => {
  const { text } = compose({ 'foundation.md': 'One.\n<!-- steward:end -->\n<!<!-- -->-- steward:end -->\n```\nTwo.' });
  expect(withoutBlock(withBlock('# Agents\n```\n', text))).toEqual({ text: '# Agents\n```\n', block: text });
});

test('the block goes after a BOM and front matter, with the file’s own line endings', () => {
  expect(withBlock('\ufeff---\r\na: 1\r\n---\r\n# A\r\n', 'x')).toBe(
    '\ufeff---\r\na: 1\r\n---\r\n<!-- steward:begin -->\r\nx\r\n<!-- steward:end -->\r\n\r\n# A\r\n',
  );
});

test('removing the block restores every byte', () => {
  fc.assert(
    fc.property(fileBytes, (bytes) => {
      const text = decodeText(bytes);
      expect(withoutBlock(withBlock(text, '## Rules\n\n- One'))).toEqual({ text, block: '## Rules\n\n- One' });
    }),
    SEEDED,
  );
});

test.each(['<!-- steward:begin -->\n', '<!-- steward:end -->\n'])(
  'the block is still found when the agent deletes %j',
  (marker) => {
    expect(withoutBlock(withBlock('# A\n', 'one\ntwo').replace(marker, ''), 'one\ntwo').text).toBe('# A\n');
  },
);

test('every copy of the block is removed, however many there are', () => {
  const copies = `${wrapBlock('one')}- Mine.\n`.repeat(20_000);
  expect(withoutBlock(copies)).toEqual({ text: '- Mine.\n'.repeat(20_000), block: 'one' });
});

test('a stray fence inside a copy does not turn a quoted example into a boot block', () => {
  const own = `- Mine.\n\`\`\`\n${wrapBlock('An example.')}\`\`\`\n`;
  for (const copies of [1, 2, 3])
    expect(withoutBlock(wrapBlock('one').repeat(copies - 1) + wrapBlock('```') + own).text).toBe(own);
  expect(withoutBlock(wrapBlock('```').repeat(20_000) + own).text).toBe(own);
});
