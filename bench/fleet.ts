// Times `pull`, `review` and `deploy` as whole processes, and how they scale.
import fs from 'node:fs';
import { syncWorkspace } from '../core/fleet/sync/workspace.ts';
import { createRepository, prepareHistory } from './history.ts';
import { measureAgainstBaseline, measureMedians, type BenchResult } from './measure.ts';
import { generateNotes } from './preview.ts';
import { Rig, STEWARD } from './rig.ts';

const ROUNDS = 3;

/** Each agent has 40 KB of boot files and 60 logs. Before each round, every agent adds to its memory and to a log, and a shared file is edited. */
async function measureDailyRound(agents: number): Promise<{ milliseconds: number; megabytes: number }> {
  const rig = new Rig();
  const names = Array.from({ length: agents }, (_, n) => `agent-${n}`);
  for (const name of names) {
    for (const file of ['AGENTS.md', 'SOUL.md', 'TOOLS.md', 'MEMORY.md'])
      rig.write(`${name}/${file}`, `${generateNotes(10_000)}\n- ${name}\n`);
    rig.writeLogs(name, 60);
  }
  await rig.join(...names);
  rig.write(
    'peak.cjs',
    `process.on('exit', () => require('fs').appendFileSync(${JSON.stringify(rig.path('peaks'))}, process.resourceUsage().maxRSS + ' '));`,
  );

  async function agentsWork(): Promise<void> {
    rig.append('fleet/shared/foundation.md');
    for (const name of names) {
      for (const file of ['MEMORY.md', 'memory/1970-01-01.md']) rig.append(`${name}/${file}`);
      await syncWorkspace(rig.context, rig.path(name));
    }
  }
  const round = (): unknown =>
    ['pull', 'review', 'deploy'].map((name) =>
      rig.node(['--require', rig.path('peak.cjs'), STEWARD, name, '--fleet', rig.fleet]),
    );
  const [, milliseconds = NaN] = await measureMedians([agentsWork, round], { warmUps: 1, rounds: ROUNDS });
  return {
    milliseconds,
    megabytes: Math.max(...fs.readFileSync(rig.path('peaks'), 'utf8').split(' ').map(Number)) / 1_024,
  };
}

export async function benchFleet(): Promise<BenchResult[]> {
  const few = await measureDailyRound(5);
  return [{ work: 'For 50 agents', ...(await measureDailyRound(50)), baseline: few.milliseconds }];
}

/** Sets up one file of this size with new lines spread through it. Returns a function that runs `review`. */
async function prepareReview(bytes: number, changes: number): Promise<() => unknown> {
  const rig = new Rig();
  const lines = generateNotes(bytes).split('\n');
  rig.write('ops/MEMORY.md', lines.join('\n'));
  await rig.join('ops');
  for (let n = changes; n > 0; n--)
    lines.splice(
      Math.floor((lines.length * n) / (changes + 1)),
      0,
      `- Supplier ${n} sends its parcels on day ${n % 28}.`,
    );
  rig.write('ops/MEMORY.md', lines.join('\n'));
  rig.sync('ops');
  rig.inFleet('pull');
  return () => rig.inFleet('review');
}

export async function benchGrowth(): Promise<BenchResult[]> {
  const [usual, options] = [await prepareReview(20_000, 100), { warmUps: 1, rounds: 5 }];
  return [
    await measureAgainstBaseline('`review` of a 200 KB file', [await prepareReview(200_000, 100), usual], options),
    await measureAgainstBaseline('`review` of 1,000 changes', [await prepareReview(20_000, 1_000), usual], options),
    await measureAgainstBaseline(
      '`history` in 10,000 commits',
      [prepareHistory(createRepository(10_000)), prepareHistory(createRepository(1_000))],
      options,
    ),
  ];
}
