// Confirms that a deployment reaches the real OpenClaw's prompt.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { say } from '../../cli/output.ts';
import { agent, configFile, edit, fleet, pulled, run, workspace } from './stage.ts';

const facts = Array.from({ length: 200 }, (_, n) => `- Fact ${n}, with “quotes”, an emoji 🙂 and a CRLF.\r\n`).join('');

fs.writeFileSync(path.join(fleet, 'agents/ops/SOUL.md'), `# Soul\n\n\n\n${facts}`);
// The last file in the prompt, with one of the runtime's own headings.
fs.appendFileSync(path.join(workspace, 'MEMORY.md'), '\n## Runtime\n- The server is in the cellar.\n');
fs.writeFileSync(path.join(fleet, 'shared/constraints.md'), '## Never force a push\n- command: git push --force\n');
run('agent', 'connect', '--workspace', workspace);
run('deploy');
assert.equal(pulled().state, 'on-disk');

await agent.turn();
await agent.turn(undefined, 'telegram:group:1002');
assert.deepEqual(pulled(), { state: 'loaded', hook: 'enforcing', alerts: '' });
assert.doesNotMatch(JSON.stringify(run('status')), /Fact 1|Turn \d/);
say('A deployment goes from on disk to confirmed loaded.');

edit(configFile, (text) => text.replace('"skipBootstrap"', '"bootstrapMaxChars": 2000, "skipBootstrap"'));
// Sync once in between, as a machine that keeps running would.
pulled();
assert.doesNotMatch(await agent.turn(), /Fact 100,/);
const { state, alerts } = pulled();
assert.equal(state, 'on-disk');
assert.match(alerts, /SOUL\.md has [\d,]+ characters in place of [\d,]+\. Its config was changed/);
say('A limit that is changed behind Steward’s back raises the alert.');

run('deploy');
await agent.turn();
assert.deepEqual(pulled(), { state: 'loaded', hook: 'enforcing', alerts: '' });
say('Deploying again accepts the limit, and the cut file is as previewed.');
