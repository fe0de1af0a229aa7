// A rejection's reason reaches the real runtime's model once: through a file without the hook, and directly with it.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { printLines } from '../../cli/common/output.ts';
import { assertDefined } from '../../shared/base/errors.ts';
import { agent, home, listChanges, pullStatus, run, runtime, setup, workspace } from './fixture.ts';

const folder =
  runtime === 'openclaw' ? workspace : path.dirname(path.join(home, assertDefined(Object.keys(setup.files)[0])));

function reject(line: string, reason: string): void {
  fs.appendFileSync(path.join(folder, 'remembered.md'), `- ${line}\n`);
  run('pull');
  run('reject', ...listChanges().map(({ id }) => id), '--reason', reason);
  run('deploy');
}

reject('The van is made of cheese.', 'That was a joke');
await agent.turn();
assert.doesNotMatch(agent.lastRequest, /was a joke|cheese/);
const file = assertDefined(/private message[^:]*: (\S+?\.txt)/.exec(agent.lastRequest)?.[1]);
const [text] = await agent.callTools(setup.shell(`cat ${file} && truncate -s 0 ${file}`));
assert.match(assertDefined(text), /made of cheese[^]*That was a joke/);
run('pull');
assert.doesNotMatch(JSON.stringify(run('preview', 'ops')), /private message/);
printLines('Without the hook, the model finds the reason through the boot block. The line goes once it is read.');

run('agent', 'connect', '--workspace', workspace);
if (runtime !== 'gemini-cli') {
  reject('The boat is made of bread.', 'Boats are not food');
  const { prompt } = z.object({ prompt: z.string() }).parse(run('preview', 'ops'));
  const previewed = assertDefined(/From your steward[^]*not food/.exec(prompt)?.[0]);
  if (runtime === 'openclaw') {
    await agent.turn(undefined, 'discord:group:1');
    assert.doesNotMatch(agent.lastRequest, /not food|bread|private message/);
  }
  await agent.turn();
  assert.ok(agent.lastRequest.includes(JSON.stringify(previewed).slice(1, -1)));
  await agent.turn(undefined, 'telegram:direct:2');
  assert.doesNotMatch(agent.lastRequest, /not food/);
  assert.equal(pullStatus().alerts, '');
  if (runtime === 'openclaw') assert.equal(pullStatus().state, 'loaded');
  assert.match(JSON.stringify(run('replay', 'ops')), /"outcome":"session"/);
  printLines('With the hook, one private session gets the previewed text, and the ledger says so.');
}
