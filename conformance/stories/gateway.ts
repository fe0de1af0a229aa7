// The plugin in a long-running OpenClaw gateway, which is how its users run it.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { printLines } from '../../cli/common/output.ts';
import { assertDefined } from '../../shared/base/errors.ts';
import { getOpenClawRelease, isVersionAtLeast } from '../../shared/runtimes/openclaw/releases.ts';
import { agent, fleet, getNextSteps, pullStatus, run, setup, version, workspace } from './fixture.ts';

run('agent', 'connect', '--workspace', workspace);
const gateway = await agent.startGateway();
try {
  await agent.turn();
  assert.equal(pullStatus().state, 'loaded');

  fs.writeFileSync(
    path.join(fleet, 'shared/constraints.md'),
    '## No forbidden file\n- command: touch forbidden\n\nThey are counted.\n\n## Mind odd files\n- severity: warn\n- command: touch odd\n\nThey confuse.\n',
  );
  run('deploy');
  const [forbidden, odd] = await agent.callTools(setup.shell('touch forbidden'), setup.shell('touch odd'));
  assert.deepEqual(
    ['forbidden', 'odd'].filter((name) => fs.existsSync(path.join(workspace, name))),
    ['odd'],
  );
  assert.match(assertDefined(forbidden), /They are counted/);
  printLines('A new deployment’s constraint applies at once, with no restart.');
  if (isVersionAtLeast(version, '2026.8.1')) {
    assert.match(assertDefined(odd), /They confuse/);
    printLines('A warning reaches the model within the turn.');
  }

  const { rereadsEachTurn } = getOpenClawRelease(version);
  assert.equal(agent.prompt.includes('They are counted'), rereadsEachTurn);
  const { state, alerts } = pullStatus();
  if (rereadsEachTurn) assert.deepEqual([state, alerts], ['loaded', '']);
  else assert.deepEqual([state, /AGENTS\.md has .* Send \/new/.test(`${alerts} ${getNextSteps()}`)], ['on-disk', true]);
  printLines(
    alerts
      ? 'The running session keeps its old files, and that raises the alert.'
      : 'The running session has it loaded.',
  );
} finally {
  gateway.kill('SIGKILL');
}
