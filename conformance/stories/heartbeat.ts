// Tasks in the heartbeat of a long-running OpenClaw gateway.
import assert from 'node:assert/strict';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { printLines } from '../../cli/common/output.ts';
import { agent, configFile, edit, pullStatus, run, workspace } from './fixture.ts';

async function waitForRequest(words: RegExp): Promise<void> {
  for (let seconds = 0; seconds < 150 && !words.test(agent.lastRequest); seconds++) await sleep(1_000);
  assert.match(agent.lastRequest, words);
}

edit(configFile, (text) =>
  text.replace('"skipBootstrap"', '"heartbeat": { "every": "12h", "target": "none" }, "skipBootstrap"'),
);
run('agent', 'connect', '--workspace', workspace);
const gateway = await agent.startGateway();
try {
  run('task', 'add', 'Clear the old exports', '--owner', 'ops');
  run('deploy');
  await waitForRequest(/1 task needs you:\\n- Clear the old exports \(todo\)/);
  printLines('A new task wakes the agent, hours before its heartbeat, and is in that turn’s prompt.');

  edit(path.join(workspace, 'tasks/ACTIVE.md'), (text) =>
    text.replace('state: todo', 'state: waiting\n- question: From before June?'),
  );
  assert.match(pullStatus().alerts, /From before June\?/);
  run('task', 'answer', 'Clear the old exports', 'From before May.');
  run('deploy');
  await waitForRequest(/Your steward answered: From before May\./);
  printLines('The answer to its question wakes it again.');
} finally {
  gateway.kill('SIGKILL');
}
