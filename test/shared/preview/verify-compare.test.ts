import fc from 'fast-check';
import { expect, test } from 'vitest';
import { comparePrompts } from '../../../shared/preview/verify/compare.ts';
import { formatPromptDiff } from '../../../shared/preview/verify/format-diff.ts';
import { createUnsentFile } from '../../../shared/runtimes/common/boot/boot.ts';
import { satisfiesVersionRange } from '../../../shared/runtimes/common/verify/versions.ts';
import { createOpenClawProfile } from '../../../shared/runtimes/openclaw/profile.ts';
import { parseOpenClawRequest } from '../../../shared/runtimes/openclaw/request.ts';

const between = (preview, real, files = []) => comparePrompts({ prompt: preview, files }, { prompt: real });
const changed = (preview, real) =>
  between(preview, real).differences.flatMap(({ lines }) => lines.filter((line) => !line.startsWith(' ')));

test.each([
  ['extra text', 'a\nb', 'a\nb\nc', ['+c']],
  ['missing text', 'a\nb\nc', 'a\nc', ['-b']],
  ['another order', 'a\nb\nc', 'c\na\nb', ['+c', '-c']],
  ['a final newline', 'a', 'a\n', ['+']],
  ['a line ending', 'a\nb', 'a\r\nb', ['-a', '+a\r']],
  ['an empty preview', '', 'a', ['+a']],
])('%s is a difference', (_, preview, real, lines) => {
  expect(changed(preview, real)).toEqual(lines);
});

test('only equal texts match', () => {
  const text = fc.string({ unit: fc.constantFrom('a', ' ', '\n', '\r', '\ufeff'), maxLength: 4 });
  fc.assert(
    fc.property(text, text, (a, b) => between(a, b).matches === (a === b)),
    { seed: 1, numRuns: 2_000 },
  );
});

test('texts with nothing in common are shown from their first difference', () => {
  const lines = (word) => `same\n${Array.from({ length: 2_000 }, (_, n) => word + n).join('\n')}`;
  const { differences } = between(lines('a'), lines('b'));
  expect(differences).toMatchObject([{ previewLine: 2, lines: { length: 4_000 } }]);
  expect(formatPromptDiff(differences).at(-1)).toMatch(/3,921 more lines/);
});

test('files that are listed in another order than they were sent do not match', () => {
  const files = ['two', 'one'].map((text) => ({ ...createUnsentFile(`${text}.md`, 'whole', ''), injected: text }));
  expect(between('one two', 'one two', files)).toMatchObject({ matches: false, misplaced: ['one.md'] });
});

test('an invisible difference far along a line can be seen', () => {
  const start = 'x'.repeat(5_000);
  const shown = formatPromptDiff(between(`${start}ab`, `${start}a\u200bb`).differences);
  expect(shown.slice(2)).toEqual([`- …${'x'.repeat(39)}ab`, `+ …${'x'.repeat(39)}a\\u{200b}b`]);
});

test('a file that uses OpenClaw’s own headings is read to its end', () => {
  const injected = 'One\n## Runtime\nTwo\n## Heartbeats\nThree';
  const context = `# Project Context\nLoaded:\n## /ws/AGENTS.md\n${injected}\n`;
  const messages = [{ role: 'system', content: `Hello\n${context}## Runtime\nhost=x` }];
  expect(parseOpenClawRequest({ messages }, { workspace: '/ws', read: () => injected }, '2026.6.1')).toEqual({
    prompt: context,
    files: [{ name: 'AGENTS.md', injected }],
  });
});

test.each(['2026.4.15', '2026.6.1', '2026.8.1', '2026.9.6'])(
  'in %s, a last file that ends with the stock heartbeat prompt is read as it is previewed',
  (version) => {
    const stock =
      'Default heartbeat prompt:\n`Read HEARTBEAT.md if it exists (workspace context). Follow it strictly. Do not infer or repeat old tasks from prior chats. If nothing needs attention, reply HEARTBEAT_OK.`\n';
    for (const above of ['', '\n', 'One\n', 'One\n\n\n\n', 'One\r\n\r\n']) {
      const files = { 'MEMORY.md': above + stock, 'HEARTBEAT.md': above + stock };
      const source = { files, skipReasons: {}, at: '/ws', settings: {}, today: '2026-01-01' };
      const preview = createOpenClawProfile(version).boot(source, 'main');
      const messages = [{ role: 'system', content: `Hello\n${preview.prompt}\n\n## Runtime\nhost=x` }];
      const host = { workspace: '/ws', read: (file) => files[file.slice('/ws/'.length)] };
      expect(comparePrompts(preview, parseOpenClawRequest({ messages }, host, version)), JSON.stringify(above)).toEqual(
        {
          matches: true,
          differences: [],
          misplaced: [],
        },
      );
    }
  },
);

test('OpenClaw’s own text between its two sections of files is left out', () => {
  const steady = '# Project Context\n## /ws/AGENTS.md\nOne\n';
  const dynamic = '\n# Dynamic Project Context\n## /ws/HEARTBEAT.md\nTwo\n';
  const messages = [
    { role: 'system', content: `Hello\n${steady}## Silent Replies\nHush\n${dynamic}\n## Runtime\nhost=x` },
  ];
  expect(parseOpenClawRequest({ messages }, { workspace: '/ws', read: () => '' }, '2026.6.1').prompt).toBe(
    steady + dynamic,
  );
});

test.each([
  ['>=24.16.0 <25 || >=26.1.0', ['24.16.0', '26.1.0'], ['20.19.0', '24.15.9', '25.0.0', '26.0.9']],
  ['>= 20', ['20.0.0'], ['18.20.0']],
  ['^20.19 || 22.x || ~24.1', ['20.20.1', '22.3.0', '24.1.5'], ['20.18.0', '21.0.0', '24.2.0']],
  ['*', ['20.0.0'], []],
])('Node versions in %s', (range, inside, outside) => {
  expect([...inside, ...outside].filter((version) => satisfiesVersionRange(version, range))).toEqual(inside);
});
