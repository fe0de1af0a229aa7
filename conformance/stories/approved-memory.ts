// "Approved memory only" on the real OpenClaw.
import assert from 'node:assert/strict';
import { printLines } from '../../cli/common/output.ts';
import { assertDefined } from '../../shared/base/errors.ts';
import { agent, getNextSteps, listChanges, pullStatus, run, workspace } from './fixture.ts';
import { appendToMemory, readMemory } from './memory.ts';

run('agent', 'connect', '--workspace', workspace);
run('memory', 'ops', 'approved-only');
run('deploy');

const before = await agent.turn(appendToMemory('- Refunds are free.'));
assert.equal(before.split('Payroll runs').length, 2);
pullStatus();
run('reject', assertDefined(listChanges()[0]).id);
run('deploy');
assert.doesNotMatch(readMemory(), /Refunds/);
printLines('Sync edits the file itself, and nothing is supplied while the runtime loads it.');

await agent.turn(appendToMemory('- The van is red.'));
const prompt = await agent.turn();
assert.equal(prompt.split('Payroll runs').length, 2);
assert.match(prompt, /as your steward approved it\n# Memory/);
assert.doesNotMatch(prompt, /van is red/);
const { state, alerts } = pullStatus();
assert.equal(state, 'loaded');
assert.match(alerts, /^OpenClaw has dropped MEMORY\.md[^,]*,[^,]*$/);
assert.match(getNextSteps(), /supplies the approved copy/);
printLines(
  'Once the runtime drops it, the plugin supplies the approved copy, and none of the agent’s undecided lines.',
);

run('accept', assertDefined(listChanges()[0]).id);
run('deploy');
assert.match(await agent.turn(undefined, 'telegram:direct:1001'), /van is red/);
for (const session of [
  'telegram:group:1002',
  'discord:channel:1003',
  'cron:job1',
  'subagent:00000000-0000-4000-8000-000000000001',
])
  assert.doesNotMatch(await agent.turn(undefined, session), /Payroll|van is red/);
assert.equal(pullStatus().state, 'loaded');
printLines('A direct message gets what was accepted. A group, a channel, a cron run and a subagent get none of it.');
