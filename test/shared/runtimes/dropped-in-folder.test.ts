import path from 'node:path';
import { expect, test } from 'vitest';
import { previewFolder } from '../../../core/host/boot/folder.ts';
import { NODE, writeGuardRecord } from '../../support/guard-record.ts';
import { MEMORY, World } from '../../support/world.ts';

test.runIf(NODE)('the preview of a plain folder shows a file that OpenClaw has dropped', () => {
  const world = new World();
  world.programFolders = [path.dirname(NODE)];
  world.write({ 'claw/openclaw.json': '{}', 'claw/state/.keep': '', 'claw/workspace/MEMORY.md': MEMORY });
  const workspace = world.path('claw/workspace');
  writeGuardRecord(world.path('claw/state/openclaw.sqlite'), workspace, 'MEMORY.md', MEMORY, 'untrusted');
  const { files } = previewFolder(world.context('laptop'), workspace, 'main', { runtime: 'openclaw@2026.9.6' });
  expect(files.find(({ name }) => name === 'MEMORY.md').status).toBe('dropped');
});
