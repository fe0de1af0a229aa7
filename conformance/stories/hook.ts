// Constraints against a real runtime, connected by `agent connect`.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { printLines } from '../../cli/common/output.ts';
import { assertDefined } from '../../shared/base/errors.ts';
import { agent, configFile, edit, fleet, pullStatus, read, run, runtime, setup, workspace } from './fixture.ts';

const CONSTRAINTS = `
## Make no forbidden file
- severity: block
- command: touch
- mentions: forbidden*

The auditors count them.

## Write no key
- severity: block
- tool: write
- path: *.key

Keys come from the vault.

## Ask before making a costly file
- severity: ask
- command: touch costly

Each one is billed.

## Mind the odd files
- severity: warn
- command: touch odd

They confuse the backup.
`;

const exists = (name: string): boolean => fs.existsSync(path.join(workspace, name));

const original = read(configFile);
fs.writeFileSync(path.join(fleet, 'shared/constraints.md'), CONSTRAINTS);
run('deploy');
assert.equal(pullStatus().hook, 'not-connected');
run('agent', 'connect', '--workspace', workspace);
assert.equal(pullStatus().hook, 'never-fired');

const [forbidden, allowed, key, costly, odd] = await agent.callTools(
  setup.shell('sh -c "touch forbidden.txt"'),
  setup.shell('touch allowed.txt'),
  setup.write(path.join(workspace, 'site.key')),
  setup.shell('touch costly'),
  setup.shell('touch odd'),
);
assert.deepEqual(['forbidden.txt', 'allowed.txt', 'site.key', 'costly', 'odd'].filter(exists), ['allowed.txt', 'odd']);
assert.match(assertDefined(forbidden), /The auditors count them/);
assert.doesNotMatch(assertDefined(allowed), /Steward/);
assert.match(assertDefined(key), /Keys come from the vault/);
printLines('A forbidden touch and a forbidden write make no file, and the model gets the reason. An allowed one runs.');

assert.match(assertDefined(costly), /Each one is billed/);
run(
  'agent',
  'approve',
  assertDefined(/steward agent approve (\w+)/.exec(assertDefined(costly))?.[1]),
  '--workspace',
  workspace,
);
await agent.callTools(setup.shell('touch costly'));
assert.ok(exists('costly'));
printLines(
  'With nobody to ask, the action waits, and runs once a person has approved it with the command that the model received.',
);

// Without its gateway, OpenClaw passes it on only at the next turn.
assert.match(runtime === 'openclaw' ? agent.lastRequest : assertDefined(odd), /They confuse the backup/);
printLines('A warning reaches the model.');

assert.equal(pullStatus().hook, 'enforcing');
assert.match(JSON.stringify(run('constraint', 'list')), /"outcome":"block","action":"sh -c \\"touch forbidden.txt/);

const [connected, [from, to, state]] = [read(configFile), setup.switchOff];
edit(configFile, (text) => text.replace(from, to));
assert.equal(pullStatus().hook, state);
await agent.callTools(setup.shell('touch forbidden.txt'));
assert.ok(exists('forbidden.txt'));
printLines(`A hook that is ${state} stops nothing, and Steward reports that.`);

fs.writeFileSync(configFile, connected);
run('agent', 'disconnect', '--workspace', workspace);
assert.equal(read(configFile), original);
printLines('Disconnecting restores the config byte for byte.');
