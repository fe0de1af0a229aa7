// The MCP server and operational memory, against a real runtime that `agent connect` has connected.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { printLines } from '../../cli/common/output.ts';
import { writeAtomically } from '../../core/platform/disk/atomic.ts';
import { assertDefined } from '../../shared/base/errors.ts';
import { agent, fleet, run, runtime, setup, workspace } from './fixture.ts';

fs.writeFileSync(
  path.join(fleet, 'shared/constraints.md'),
  '## Make no forbidden file\n- command: touch forbidden\n\nThe auditors count them.\n',
);
writeAtomically(path.join(fleet, 'agents/ops/memory/suppliers.md'), '- Suppliers are paid on Wednesdays.\n');
run('deploy');
run('agent', 'connect', '--workspace', workspace);

const search = setup.steward('search', { query: 'when do we pay vendors' });
const failing = setup.shell('ls no-such-ledger');
const [found, verdict, saved, ...failures] = await agent.callTools(
  search,
  setup.steward('preflight', { command: 'touch forbidden' }),
  setup.steward('checkpoint', { task: 'Close August', state: 'The bank is matched' }),
  ...Array.from({ length: 4 }, () => failing),
);
assert.match(assertDefined(found), /Suppliers are paid on Wednesdays/);
assert.match(assertDefined(verdict), /Verdict: block/);
assert.match(assertDefined(saved), /Saved/);
printLines('The model searches a file that is not in its prompt, checks an action, and saves a checkpoint.');

assert.doesNotMatch(assertDefined(failures[2]), /times in a row/);
// Without its gateway, OpenClaw passes it on only at the next turn.
if (runtime === 'openclaw') await agent.turn();
assert.match(agent.lastRequest, /4 times in a row/);
printLines('It is warned about a loop.');

if (runtime === 'openclaw') {
  let received = '';
  await agent.turn(function* asking() {
    received = yield search;
  }, 'discord:group:1');
  assert.match(received, /Nothing was found/);
  printLines('A group session finds no private memory.');
}

if (setup.compaction) {
  for (const args of setup.compaction) await agent.run(args);
  assert.match(
    agent.lastRequest,
    /Here is a reminder from Steward[^"]*The auditors count them[^"]*The bank is matched/,
  );
  printLines('After a compaction, it gets the constraints and the checkpoint back.');
}

run('pull');
const replay = JSON.stringify(run('replay', 'ops'));
assert.match(replay, /"kind":"retrieval".*Suppliers are paid/);
assert.match(replay, /"kind":"loop"/);
// Codex does not tell its hooks how a command ended.
if (runtime !== 'codex') assert.match(replay, /"strategy":"ls no-such-ledger","result":"failed"/);
printLines('The replay has all of it.');
