// The commands that write settings, tasks and constraints, or a file from the editor. Each entry is a short run of them.
import { shortHash } from '../../shared/base/text/hash.ts';
import { linesIn } from './lines.ts';
import { LOG } from './oracle.ts';

const NO_MATCHES = { agents: [], mentions: [], path: [], tool: [], pattern: [], catches: [], ignores: [] };

export function settingsCommands({ agent, files, writer, dice }) {
  const memory = `agents/${agent}/MEMORY.md`;
  const line = dice.pick(linesIn(files[memory] ?? ''));
  const pin = { file: 'MEMORY.md', text: line?.tag ? line.text : 'nothing' };
  const name = `Count the ${writer.words(1)} ${++writer.serial}`;
  const draft = { ...NO_MATCHES, title: name, reason: 'It is slow.', command: ['count'] };
  const saved = writer.append(files[memory] ?? '', [writer.item()]);
  const [newFile, newText] = [`agents/${agent}/topic-${writer.serial}.md`, writer.file(1)];
  return dice.pick([
    [
      ['pins.add', { agent, pin }],
      ['pins.remove', { agent, pin }],
    ],
    [
      ['tasks.add', { title: name, owner: agent }],
      ['tasks.assign', { task: name, owner: 'docs' }],
      ['tasks.close', { task: name }],
      dice.pick([
        ['tasks.reopen', { task: name }],
        ['tasks.clear', {}],
      ]),
    ],
    [
      ['constraints.save', { draft }],
      ['constraints.remove', { seen: draft }],
    ],
    [
      ['evals.set', { eval: { name, file: 'MEMORY.md', expect: ['open'] } }],
      ['evals.remove', { name }],
    ],
    [['files.save', { path: memory, text: saved, base: memory in files ? shortHash(files[memory]) : null }]],
    [
      ['files.create', { path: newFile, text: newText }],
      ['files.restore', { files: [{ path: newFile, seen: newText, text: null }] }],
    ],
    [['fleet.setBlockMode', { path: 'memory/shared.md', mode: dice.pick(['full', 'pointer']) }]],
    [['fleet.setRates', { agent, startsPerDay: 1 + dice.below(50) }]],
    [['memory.setSearched', { agent, path: LOG, searched: dice.chance(0.5) }]],
    [['constraints.onFailure', { onFailure: dice.pick(['allow', 'deny']) }]],
    [['alerts.setThresholds', { thresholds: { stalled: '4h' } }]],
    [['doctor.repair', {}]],
  ]);
}
