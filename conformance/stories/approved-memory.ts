// "Approved memory only" on the real OpenClaw.
import assert from 'node:assert/strict';
import { say } from '../../cli/output.ts';
import { sure } from '../../shared/base/errors.ts';
import { memory, notes } from './memory.ts';
import { agent, changes, pulled, run, workspace } from './stage.ts';

run('agent', 'connect', '--workspace', workspace);
run('memory', 'ops', 'approved-only');
run('deploy');

const before = await agent.turn(notes('- Refunds are free.'));
assert.equal(before.split('Payroll runs').length, 2);
pulled();
run('reject', sure(changes()[0]).id);
run('deploy');
assert.doesNotMatch(memory(), /Refunds/);
say('Sync edits the file itself, and nothing is supplied while the runtime loads it.');

await agent.turn(notes('- The van is red.'));
const prompt = await agent.turn();
assert.equal(prompt.split('Payroll runs').length, 2);
assert.match(prompt, /as your steward approved it\n# Memory/);
assert.doesNotMatch(prompt, /van is red/);
const { state, alerts } = pulled();
assert.equal(state, 'loaded');
assert.match(alerts, /^OpenClaw has dropped MEMORY\.md.*supplies the approved copy[^,]*,[^,]*$/);
say('Once the runtime drops it, the plugin supplies the approved copy, and none of the agent’s undecided lines.');

run('accept', sure(changes()[0]).id);
run('deploy');
assert.match(await agent.turn(undefined, 'telegram:direct:1001'), /van is red/);
for (const session of [
  'telegram:group:1002',
  'discord:channel:1003',
  'cron:job1',
  'subagent:00000000-0000-4000-8000-000000000001',
])
  assert.doesNotMatch(await agent.turn(undefined, session), /Payroll|van is red/);
assert.equal(pulled().state, 'loaded');
say('A direct message gets what was accepted. A group, a channel, a cron run and a subagent get none of it.');
