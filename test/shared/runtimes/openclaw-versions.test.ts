import { expect, test } from 'vitest';
import { parseOpenClawConfig } from '../../../shared/runtimes/openclaw/config.ts';
import { createOpenClawProfile } from '../../../shared/runtimes/openclaw/profile.ts';
import { isVersionAtLeast } from '../../../shared/runtimes/openclaw/releases.ts';
import { RULE_CHANGES } from '../../../shared/runtimes/openclaw/rules.ts';

const boot = (version, files) =>
  createOpenClawProfile(version).boot({ files, skipReasons: {}, at: '/w', settings: {}, today: '2026-01-01' }, 'main');

test('the history is in order, as each row builds on the one before', () => {
  const versions = RULE_CHANGES.map(({ version }) => version);
  expect(versions.toSorted((a, b) => (isVersionAtLeast(a, b) ? 1 : -1))).toEqual(versions);
});

test.each([
  ['2026.1.29', 20_000, '2026.3.13'],
  ['2026.4.14', 20_000, '2026.3.22, plus the changes found in the source code up to 2026.4.10'],
  ['2026.4.20', 12_000, '2026.4.15, plus the changes found in the source code up to 2026.4.20'],
  ['2026.5.28', 12_000, '2026.5.22, plus the changes found in the source code up to 2026.5.28'],
  ['2026.7.1-2', 20_000, '2026.6.1'],
  ['2026.8.1-beta.1', 20_000, '2026.8.1'],
  ['2026.10.1', 20_000, '2026.9.6'],
])('%s uses the rules of an earlier release, and names that release', (version, limit, whose) => {
  expect(createOpenClawProfile(version).evidence).toBe('nearest');
  expect(createOpenClawProfile(version).blockFileLimit({})).toBe(limit);
  expect(boot(version, {}).assumptions).toContain(
    `OpenClaw ${version} was not recorded: these are the rules of ${whose}`,
  );
});

test('the last July release still loads TOOLS.md, however close the next one is', () => {
  expect(boot('2026.7.35', { 'TOOLS.md': 'Notes.' }).prompt).toContain('## /w/TOOLS.md\nNotes.\n');
});

test.each([
  ['2026.6.35', []],
  ['2026.7.1-2', []],
  ['2026.7.2-beta.1', ['MEMORY.md', 'USER.md']],
  ['2026.7.33', ['MEMORY.md', 'USER.md']],
  ['2026.10.1', ['MEMORY.md', 'USER.md']],
])('%s guards %j', (version, guarded) => {
  expect(createOpenClawProfile(version).guarded).toEqual(guarded);
});

test.each([
  [{}, false],
  [{ defaults: { heartbeat: { every: '0m' } } }, true],
  [{ defaults: { heartbeat: { includeSystemPromptSection: false } } }, true],
  [{ defaults: { heartbeat: { every: '0m' } }, list: [{ id: 'main', heartbeat: { every: '10m' } }] }, false],
  [{ list: [{ id: 'main' }, { id: 'ops', heartbeat: { every: '1h' } }] }, true],
  [{ defaults: { heartbeat: { every: '0m' } }, list: [{ id: 'main' }, { id: 'ops', workspace: '/w' }] }, false],
])('with agents %j, HEARTBEAT.md is switched off: %s', (agents, off) => {
  const { settings } = parseOpenClawConfig({ agents }, '/w', (path) => path === '/w');
  expect(Boolean(settings.heartbeatOff)).toBe(off);
});

test('a file that contains only the stock heartbeat prompt leaves its heading, and no blank line', () => {
  const stock =
    'Default heartbeat prompt:\n`Read HEARTBEAT.md if it exists. If nothing needs attention, reply HEARTBEAT_OK.`\n';
  const source = { files: { 'AGENTS.md': stock }, skipReasons: {}, at: '/w', settings: {}, today: '2026-01-01' };
  expect(createOpenClawProfile('2026.9.6').boot(source, 'main').prompt).toContain('## /w/AGENTS.md\n## /w/SOUL.md\n');
});
