// How the real OpenClaw's guard reacts to Steward's sync.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { say } from '../../cli/output.ts';
import { sure } from '../../shared/base/errors.ts';
import { owedNote } from '../../shared/preview/deploy/delivery.ts';
import type { Script } from './agent.ts';
import { memory, memoryFile, notes, write } from './memory.ts';
import { agent, changes, fleet, pulled, run } from './stage.ts';

/** The agent learns of the request only from the boot block, and reads it with its own tool. */
const obeys: Script = function* obeying(prompt) {
  const request = yield {
    name: 'read',
    arguments: { path: sure(/The exact lines are in (.*)\.$/m.exec(prompt)?.[1]) },
  };
  const unwanted = sure(request.split('Remove these lines:')[1])
    .split('\n')
    .filter((line) => line.startsWith('- '));
  yield write(
    memory()
      .split('\n')
      .filter((line) => !unwanted.includes(line))
      .join('\n'),
  );
};

const cures: Script = function* curing() {
  const text = memory();
  yield write(text);
  yield { name: 'apply_patch', arguments: { input: '*** Begin Patch\n*** Delete File: MEMORY.md\n*** End Patch' } };
  yield write(text);
};

const loads = async (script?: Script): Promise<boolean> => (await agent.turn(script)).includes('Payroll runs on the 2');

assert.ok(await loads());
fs.writeFileSync(path.join(fleet, 'agents/ops/MEMORY.md'), memory().replace('25th', '26th'));
run('deploy');
assert.match(memory(), /26th/);
say('Until the agent has written MEMORY.md, sync edits it directly.');

await agent.turn(notes('- Refunds are free.'));
pulled();
run('reject', sure(changes()[0]).id);
run('deploy');
await agent.turn(notes('- The van is red.'));
assert.deepEqual(pulled(), { state: 'waiting', hook: 'not-connected', alerts: owedNote(['MEMORY.md']) });
assert.ok(await loads(obeys));
say('The agent wrote, the steward rejected, the agent wrote again, and MEMORY.md still loads.');

assert.deepEqual(pulled(), { state: 'on-disk', hook: 'not-connected', alerts: '' });
assert.deepEqual(
  changes().map(({ added }) => added),
  [['- The van is red.']],
);
assert.doesNotMatch(memory(), /Refunds/);
say('The agent carried out the request, and that cleared it.');

fs.appendFileSync(memoryFile, '- An edit from outside.\n');
assert.match(pulled().alerts, /will drop it/);
assert.ok(await loads(notes('- Lunch is at noon.')));
assert.match(pulled().alerts, /has dropped MEMORY.md/);
assert.equal(await loads(cures), false);
say('After an edit from outside the runtime drops the file, and Steward raises the alert.');

assert.ok(await loads());
assert.equal(pulled().alerts, '');
say('The cure that the alert names brings it back.');
