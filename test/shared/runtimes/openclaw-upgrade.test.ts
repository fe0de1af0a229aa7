// Workspaces before and after the real `openclaw doctor --fix` (the same on 2026.8.1 and 2026.9.6), against the profile's migration.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { assertDefined } from '../../../shared/base/errors.ts';
import { createOpenClawProfile } from '../../../shared/runtimes/openclaw/profile.ts';

const recorded = JSON.parse(fs.readFileSync(path.join(import.meta.dirname, 'openclaw-doctor.json'), 'utf8'));
const upgrade = (files, from = '2026.6.1', to = '2026.9.6') =>
  assertDefined(createOpenClawProfile(to).upgrade?.(files, from));

test.each(recorded)('the migration matches the real one for $name', ({ before, after }) => {
  expect(upgrade(before).files).toEqual(after);
});

test('each migration step is reported', () => {
  const agents = '- Keep environment-specific notes in `TOOLS.md` (notes for skills).\n';
  expect(upgrade({ 'AGENTS.md': agents, 'TOOLS.md': 'x'.repeat(2_000), 'HEARTBEAT.md': 'Check.' }).steps).toEqual([
    expect.stringContaining('are reworded'),
    expect.stringContaining('goes from 67 to 2,122 characters'),
    expect.stringContaining('TOOLS.md is removed'),
    expect.stringContaining("HEARTBEAT.md moves into OpenClaw's database"),
  ]);
  expect(upgrade({ 'TOOLS.md': '\n' })).toEqual({ files: {}, steps: [expect.stringContaining('has no notes')] });
  expect(upgrade({ 'MEMORY.md': 'a', 'memory.md': 'b' }).steps).toEqual([expect.stringContaining('leaves that out')]);
});

test.each([
  ['2026.3.22', '2026.7.35'],
  ['2026.8.1', '2026.9.6'],
  ['2026.9.6', '2026.6.1'],
])('nothing is migrated from %s to %s', (from, to) => {
  const files = { 'TOOLS.md': 'Notes.', 'HEARTBEAT.md': 'Check.' };
  expect(upgrade(files, from, to)).toEqual({ files, steps: [] });
});

test.each([
  ['not valid UTF-8', 'caf\udce9'],
  ['over 256 KB', 'x'.repeat(262_145)],
])('a HEARTBEAT.md that is %s stays', (fault, text) => {
  const files = { 'HEARTBEAT.md': text };
  expect(upgrade(files)).toEqual({ files, steps: [expect.stringContaining(fault)] });
});
