// An edit cuts a fact from the real OpenClaw's prompt. An eval detects that, and a rollback fixes it.
import assert from 'node:assert/strict';
import path from 'node:path';
import { printLines } from '../../cli/common/output.ts';
import { agent, command, edit, fleet, pullStatus, run, runAsync, setup, workspace } from './fixture.ts';

// oxlint-disable-next-line require-yield -- it calls no tool, and so knows only its prompt
agent.backgroundScript = function* answering(prompt) {
  return /Wages go out on the \w+/.exec(prompt)?.[0] ?? 'I do not know.';
};

const variables = Object.entries(setup.env).map((pair) => pair.join('='));
const ask = ['env', ...variables, ...command, ...setup.args('{question}', 'main')];
const file = path.join(fleet, 'agents/ops/AGENTS.md');
edit(file, (text) => `${text}\nWages go out on the 27th.\n`);
run(
  'evals',
  'set',
  JSON.stringify({
    name: 'Knows the pay day',
    run: ask,
    question: 'When are wages paid?',
    expect: ['on the 27th'],
    timeout: '5m',
  }),
);
run('agent', 'allow-evals', '--workspace', workspace);
await runAsync('deploy');
assert.match(JSON.stringify(run('status')), /"label":"All pass"/);
printLines('The golden question is answered from the prompt.');

const notes = (from: number): string =>
  Array.from(
    { length: 400 },
    (_, n) => `Note ${from + n} is about the shop and its ordinary days, and says little.\n`,
  ).join('');
edit(file, (text) => `${text.replace('Wages', `${notes(0)}\nWages`)}\n${notes(400)}`);
await runAsync('deploy', '--force');
assert.match(pullStatus().alerts, /“Knows the pay day” fails.*It passed until deployment 3\./);
printLines('A deployment pushes the fact into the cut, and the eval names that deployment.');

run('rollback', 'ops', '--to', '2');
await runAsync('deploy');
assert.equal(pullStatus().alerts, '');
assert.match(JSON.stringify(run('status')), /"label":"All pass"/);
printLines('The rollback fixes it.');
