// Confirms that a deployment reaches the real OpenClaw's prompt.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { printLines } from '../../cli/common/output.ts';
import { agent, configFile, edit, fleet, getNextSteps, pullStatus, run, workspace } from './fixture.ts';

const facts = Array.from({ length: 200 }, (_, n) => `- Fact ${n}, with “quotes”, an emoji 🙂 and a CRLF.\r\n`).join('');

fs.writeFileSync(path.join(fleet, 'agents/ops/SOUL.md'), `# Soul\n\n\n\n${facts}`);
// The last file in the prompt, with one of the runtime's own headings.
fs.appendFileSync(path.join(workspace, 'MEMORY.md'), '\n## Runtime\n- The server is in the cellar.\n');
fs.writeFileSync(path.join(fleet, 'shared/constraints.md'), '## Never force a push\n- command: git push --force\n');
run('agent', 'connect', '--workspace', workspace);
run('deploy');
assert.equal(pullStatus().state, 'on-disk');

await agent.turn();
await agent.turn(undefined, 'telegram:group:1002');
assert.deepEqual(pullStatus(), { state: 'loaded', hook: 'enforcing', alerts: '' });
assert.doesNotMatch(JSON.stringify(run('status')), /Fact 1|Turn \d/);
printLines('A deployment goes from on disk to confirmed loaded.');

edit(configFile, (text) => text.replace('"skipBootstrap"', '"bootstrapMaxChars": 2000, "skipBootstrap"'));
// Sync once in between, as a machine that keeps running would.
pullStatus();
assert.doesNotMatch(await agent.turn(), /Fact 100,/);
const { state, alerts } = pullStatus();
assert.equal(state, 'on-disk');
assert.match(alerts, /SOUL\.md has [\d,]+ characters instead of [\d,]+\./);
assert.match(getNextSteps(), /The runtime’s config has changed/);
printLines('A limit that is changed outside Steward raises an alert.');

run('deploy');
await agent.turn();
assert.deepEqual(pullStatus(), { state: 'loaded', hook: 'enforcing', alerts: '' });
printLines('Deploying again accepts the limit, and the cut file is as previewed.');
