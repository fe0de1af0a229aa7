import fc from 'fast-check';
import { expect, test } from 'vitest';
import { StewardError } from '../../shared/base/errors.ts';
import { withListItem, withSetting } from '../../shared/sync/fleet/config-edit.ts';
import { parseConfig } from '../../shared/sync/fleet/config.ts';
import { lineCountOf, numbered, outcomeOf, runs, textOf } from '../support/hostile.ts';

const KEYS =
  `name: |agents: |agents:\n  ops: |agents:\n  ops:\n    pins: |agents:\n  ops:\n    runtime: |cost: |boot: |profiles: |evals: |evals:\n  - name: |alerts: |falseAlarms: |`.split(
    '|',
  );
const VALUES = [
  ...'[]{},:?"\'|># \n'.split(''),
  ...'a|1|.inf|null|{}|[]|&a |*a|&a {}|- |\n  |\n---\n|<<: |__proto__: '.split('|'),
  ...'!!set |!!binary |!!omap |{ price: 3 }|{ ops: {} }|[{ file: A.md, text: 1.10 }]|codex'.split('|'),
];
const configs = fc
  .array(fc.tuple(fc.constantFrom(...KEYS), textOf(VALUES, 3)), { maxLength: 3 })
  .map((settings) => `format: 1\n${settings.map(([key, value]) => `${key}${value}\n`).join('')}`);

test('steward.yaml is either read, or refused with a line number that exists', () => {
  fc.assert(
    fc.property(configs, (text) => {
      const read = outcomeOf(() => parseConfig(text));
      if (!(read instanceof StewardError)) return;
      const line = Number(/^steward\.yaml, line (\d+): /.exec(read.message)?.[1]);
      expect(line).toBeGreaterThan(0);
      expect(line).toBeLessThanOrEqual(lineCountOf(text));
    }),
    runs(300),
  );
});

test('a setting or a pin that is written is read back, or refused', () => {
  fc.assert(
    fc.property(configs, textOf(VALUES, 4), (text, words) => {
      const named = outcomeOf(() => withSetting(text, ['name'], `${words}.`));
      if (typeof named === 'string') expect(parseConfig(named).name).toBe(`${words}.`);
      const pinned = outcomeOf(() => withListItem(text, ['agents', 'ops', 'pins'], 0, { file: 'A.md', text: 'Pay' }));
      if (typeof pinned === 'string') expect(parseConfig(pinned).agents.ops.pins[0]).toMatchObject({ text: 'Pay' });
    }),
    runs(150),
  );
});

test.each([
  ['name: a\nname: b', 'line 3: this name appears twice'],
  ['---\nname: a', 'line 2: a second document'],
  ['? [a]\n: b', 'line 2: the name of a setting'],
  [
    `agents:\n  a: &a { runtime: codex }\n${numbered(120, (at) => `  a${at}: *a\n`)}`,
    'line 4: aliases repeat one value',
  ],
])('mistake %# is named with its line', (text, cause) => {
  expect(() => parseConfig(`format: 1\n${text}`)).toThrow(cause);
});
