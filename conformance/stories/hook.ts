// Constraints against a real runtime, connected by `agent connect`.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { say } from '../../cli/output.ts';
import { sure } from '../../shared/base/errors.ts';
import { agent, configFile, edit, fleet, pulled, read, run, runtime, setup, workspace } from './stage.ts';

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
assert.equal(pulled().hook, 'not-connected');
run('agent', 'connect', '--workspace', workspace);
assert.equal(pulled().hook, 'never-fired');

const [forbidden, allowed, key, costly, odd] = await agent.tries(
  setup.shell('sh -c "touch forbidden.txt"'),
  setup.shell('touch allowed.txt'),
  setup.write(path.join(workspace, 'site.key')),
  setup.shell('touch costly'),
  setup.shell('touch odd'),
);
assert.deepEqual(['forbidden.txt', 'allowed.txt', 'site.key', 'costly', 'odd'].filter(exists), ['allowed.txt', 'odd']);
assert.match(sure(forbidden), /The auditors count them/);
assert.doesNotMatch(sure(allowed), /Steward/);
assert.match(sure(key), /Keys come from the vault/);
say('A forbidden touch and a forbidden write make no file, and the model gets the reason. An allowed one runs.');

assert.match(sure(costly), /Each one is billed/);
run('agent', 'approve', sure(/steward agent approve (\w+)/.exec(sure(costly))?.[1]), '--workspace', workspace);
await agent.tries(setup.shell('touch costly'));
assert.ok(exists('costly'));
say('With nobody to ask, the action waits, and runs once a person has approved it as the model was told.');

// Without its gateway, OpenClaw passes it on only at the next turn.
assert.match(runtime === 'openclaw' ? agent.heard : sure(odd), /They confuse the backup/);
say('A warning reaches the model.');

assert.equal(pulled().hook, 'enforcing');
assert.match(JSON.stringify(run('constraint', 'list')), /"outcome":"block","action":"sh -c \\"touch forbidden.txt/);

const [connected, [from, to, state]] = [read(configFile), setup.switchOff];
edit(configFile, (text) => text.replace(from, to));
assert.equal(pulled().hook, state);
await agent.tries(setup.shell('touch forbidden.txt'));
assert.ok(exists('forbidden.txt'));
say(`A hook that is ${state} stops nothing, and shows so.`);

fs.writeFileSync(configFile, connected);
run('agent', 'disconnect', '--workspace', workspace);
assert.equal(read(configFile), original);
say('Disconnecting gives the config back, byte for byte.');
