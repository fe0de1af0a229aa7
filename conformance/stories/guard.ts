// How the real OpenClaw's guard reacts to Steward's sync.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { printLines } from '../../cli/common/output.ts';
import { assertDefined } from '../../shared/base/errors.ts';
import { describeRequestedEdits } from '../../shared/preview/deploy/delivery.ts';
import type { AgentScript } from './agent.ts';
import { agent, fleet, listChanges, pullStatus, run } from './fixture.ts';
import { appendToMemory, memoryFile, readMemory, writeMemory } from './memory.ts';

/** The agent learns of the request only from the boot block, and reads it with its own tool. */
const applyRequestedEdit: AgentScript = function* obeying(prompt) {
  const request = yield {
    name: 'read',
    arguments: { path: assertDefined(/The exact lines are in (.*)\.$/m.exec(prompt)?.[1]) },
  };
  const unwanted = assertDefined(request.split('Remove these lines:')[1])
    .split('\n')
    .filter((line) => line.startsWith('- '));
  yield writeMemory(
    readMemory()
      .split('\n')
      .filter((line) => !unwanted.includes(line))
      .join('\n'),
  );
};

const restoreMemory: AgentScript = function* curing() {
  const text = readMemory();
  yield writeMemory(text);
  yield { name: 'apply_patch', arguments: { input: '*** Begin Patch\n*** Delete File: MEMORY.md\n*** End Patch' } };
  yield writeMemory(text);
};

const isMemoryLoaded = async (script?: AgentScript): Promise<boolean> =>
  (await agent.turn(script)).includes('Payroll runs on the 2');

assert.ok(await isMemoryLoaded());
fs.writeFileSync(path.join(fleet, 'agents/ops/MEMORY.md'), readMemory().replace('25th', '26th'));
run('deploy');
assert.match(readMemory(), /26th/);
printLines('Until the agent has written MEMORY.md, sync edits it directly.');

await agent.turn(appendToMemory('- Refunds are free.'));
pullStatus();
run('reject', assertDefined(listChanges()[0]).id);
run('deploy');
await agent.turn(appendToMemory('- The van is red.'));
assert.deepEqual(pullStatus(), {
  state: 'waiting',
  hook: 'not-connected',
  alerts: describeRequestedEdits(['MEMORY.md']),
});
assert.ok(await isMemoryLoaded(applyRequestedEdit));
printLines('The agent wrote, the steward rejected, the agent wrote again, and MEMORY.md still loads.');

assert.deepEqual(pullStatus(), { state: 'on-disk', hook: 'not-connected', alerts: '' });
assert.deepEqual(
  listChanges().map(({ added }) => added),
  [['- The van is red.']],
);
assert.doesNotMatch(readMemory(), /Refunds/);
printLines('The agent made the requested edit, and that cleared the request.');

fs.appendFileSync(memoryFile, '- An edit from outside.\n');
assert.match(pullStatus().alerts, /will drop it/);
assert.ok(await isMemoryLoaded(appendToMemory('- Lunch is at noon.')));
assert.match(pullStatus().alerts, /has dropped MEMORY.md/);
assert.equal(await isMemoryLoaded(restoreMemory), false);
printLines('After an edit from outside the runtime drops the file, and Steward raises the alert.');

assert.ok(await isMemoryLoaded());
assert.equal(pullStatus().alerts, '');
printLines('The fix that the alert describes restores the file.');
