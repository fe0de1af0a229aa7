import { expect, test } from 'vitest';
import { withSetting } from '../../../shared/sync/fleet/config-edit.ts';
import { parseConfig } from '../../../shared/sync/fleet/config.ts';

test.each([
  ['format: 1\nagents:\n  ops:\n\truntime: x\n', /line 4: Tabs/],
  ['format: 1\nremote: a\nremote: b\n', /line 3: this name appears twice/],
  ['format: 1\nagents:\n  ops:\n    runtme: openclaw\n', /line 4: "runtme" is not a setting/],
  ['format: 1\nagents:\n  ops:\n    runtime: clawbot\n', /line 4: .*no runtime called "clawbot"/],
  ['format: 1\nagents:\n  ops:\n    runtime: openclaw@latest\n', /line 4: "latest" is not an OpenClaw version/],
  ['format: 1\nagents:\n  ../x: {}\n', /line 3: "..\/x" cannot be used as a name/],
  ['format: 1\nagents:\n  ops:\n    policies:\n      TOOLS.md: frozen\n', /line 5: .*"locked"/],
  ['format: 1\nagents:\n  ops:\n    paths:\n      - *.md\n', /line 5: .*in quotes/],
  ['format: 1\n\nagents: [ops]\n', /line 3: agents is not valid/],
  ['format: 1\nagents:\n  ops:\n    paths: [../x/**]\n', /line 4: .*inside the workspace/],
  ['', /line 1: .*format: 1/],
  ['format: 2\nnew: thing\n', /in format 2, but this version of Steward reads only format 1/],
])('%j is refused with its line', (text, cause) => {
  expect(() => parseConfig(text)).toThrow(cause);
});

test('keys with nothing after them, a BOM and CRLF read like a clean file', () => {
  expect(parseConfig('\ufeffformat: 1\r\nremote:\r\nagents:\r\n  ops:\r\nboot:\r\n')).toEqual(
    parseConfig('format: 1\nagents: { ops: {} }\n'),
  );
});

test('an edit keeps comments, order and endings', () => {
  const text =
    '# Ours\r\nagents:\r\n  ops: # the busy one\r\n    pins:\r\n      - { file: MEMORY.md, text: Payroll }\r\nformat: 1 # stays last\r\n';
  const edited = withSetting(text, ['agents', 'mail'], { runtime: 'openclaw' });
  expect(edited).toMatch(/^# Ours\r\nagents:\r\n {2}ops:\s+# the busy one\r\n/);
  expect(edited).toContain(
    '      - { file: MEMORY.md, text: Payroll }\r\n  mail:\r\n    runtime: openclaw\r\nformat: 1 # stays last\r\n',
  );
});

test.each(['007', 'true', 'null', 'constructor'])('an agent may be called %s', (name) => {
  expect(Object.keys(parseConfig(withSetting('format: 1\n', ['agents', name], {})).agents)).toEqual([name]);
});

const TIDY =
  'format: 1\nagents:\n  ops:\n    policies:\n      TOOLS.md: locked\n    pins:\n      - { file: A.md, text: "10\u00a0km" }\n';

test.each([
  ['bare CR endings', TIDY.replaceAll('\n', '\r')],
  ['a quoted format', TIDY.replace('1', '"1"')],
  ['no-break spaces as indentation', TIDY.replace(/^ +/gm, (spaces) => '\u00a0'.repeat(spaces.length))],
  ['no-break spaces around a colon, and at the end', TIDY.replace('md: locked', 'md\u00a0:\u00a0locked\u00a0')],
])('steward.yaml with %s means the same, before and after an edit', (_, text) => {
  expect(parseConfig(text)).toEqual(parseConfig(TIDY));
  expect(parseConfig(withSetting(text, ['name'], 'Tea'))).toEqual({ ...parseConfig(TIDY), name: 'Tea' });
});

test.each([
  ['UTF-16', Buffer.from(`\ufeff${TIDY}`, 'utf16le').toString('latin1')],
  ['U+00A0', TIDY.replace('file: A', 'file:\u00a0A')],
  ['U+200B', TIDY.replace('pins', '\u200bpins')],
  ['a markdown fence', `\`\`\`yaml\n${TIDY}\`\`\`\n`],
  ['in format 9', TIDY.replace('1', '"9"')],
])('a steward.yaml that cannot be read names %s', (cause, text) => {
  expect(() => parseConfig(text)).toThrow(cause);
});
