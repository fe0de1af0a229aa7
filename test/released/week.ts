// A week of use, through the built command. It makes the stored fixtures, and shows which JSON fields are offered.
import fs from 'node:fs';
import { expect } from 'vitest';
import { bash } from '../support/hooked.ts';
import { writeTree } from '../support/sandbox.ts';
import { FILES, MEMORY } from '../support/world.ts';

export const LONG = `# Tools\n\n${Array.from({ length: 60 }, (_, n) => `## Tool ${n}\n\n${`It does job ${n} well. `.repeat(20)}\n\n`).join('')}`;

/** Returns each command with what it printed. It leaves changes undecided, a decision undeployed, and a question open. */
export async function aWeekIn(world) {
  const printed = [];
  const at =
    (computer, cwd) =>
    async (name, ...args) => {
      const { code, stdout, stderr } = await world.run([...name.split(' '), ...args, '--json'], { computer, cwd });
      const result = JSON.parse(stdout || `{ "error": ${JSON.stringify(stderr)} }`);
      expect([name, result.error, code === 1 && stderr]).toEqual([name, undefined, false]);
      printed.push([name, result]);
      return result;
    };
  const [home, fleet, agent] = [at('laptop', ''), at('laptop', 'fleet'), at('server', 'ws')];
  const idOf = async (words) => (await fleet('review')).changes.find(({ added }) => added.join().includes(words)).id;

  writeTree(world.path('ws'), { ...FILES, 'TOOLS.md': LONG, 'USER.md': '\ufeff# User\r\n\r\n- Likes tea.\r\n' });
  fs.mkdirSync(world.path('remote.git'));
  await home('preview', 'ws');
  await home('init', 'fleet');
  await fleet('remote', world.path('remote.git'));
  await fleet('add', 'ops', '--from', world.path('ws'), '--runtime', 'openclaw@2026.3.22');
  await fleet('add', 'mail');
  await fleet('pin', 'ops', 'MEMORY.md', 'Payroll runs');
  await fleet('policy', 'ops', 'SOUL.md', 'locked');
  await fleet('constraint set', 'Keep the live orders', '--command', 'dropdb');
  await fleet('constraint on-failure', 'deny');
  await fleet('task add', 'Clear the old exports', '--owner', 'ops');
  await fleet('task add', 'Renew the certificate', '--owner', 'mail');
  await fleet('task assign', 'Renew the certificate', 'ops');
  await fleet('evals set', '{ name: Knows the pay day, rank: task, file: MEMORY.md, expect: [25th] }');
  await fleet('threshold', 'stalled', '4h');
  await fleet('unsearch', 'ops', 'memory/people/**');
  await fleet('deploy');

  await agent('agent join', (await fleet('invite', 'ops')).token);
  await agent('agent allow-evals');
  await agent('agent report', '--pending', '2', '--oldest', '13h', '--cron-ok', 'backup');
  await agent('eval');
  const tool = world.tools();
  await tool('record_decision', { task: 'Payroll', decision: 'Run it at four', reasoning: 'It is quiet' });
  await tool('update_task', { task: 'Clear the old exports', state: 'waiting', question: 'From before June?' });
  await tool('remember', { text: 'The office closes at six.' });
  world.hook('claude-code', bash('dropdb shop'));
  const facts = [
    'Invoices go out on Fridays.',
    'The cat is called Miso.',
    'Parcels leave at noon.',
    'Rent is due on the first.',
  ];
  world.write({ 'ws/MEMORY.md': MEMORY + facts.map((fact) => `- ${fact}\n`).join('') });
  await agent('agent sync');

  await fleet('pull');
  await fleet('accept', await idOf('Invoices'));
  await fleet('reject', await idOf('Miso'), '--reason', 'Not for work');
  await fleet('share', await idOf('Parcels'));
  await fleet('undo');
  await fleet('task done', 'Renew the certificate');
  await fleet('deploy');
  await agent('agent sync');
  await fleet('pull');
  await fleet('accept', await idOf('Parcels'));
  return { printed, home, fleet, agent };
}
