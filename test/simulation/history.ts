// Histories for fast-check: lists of steps, which it shrinks to the few that a failure needs.
import fc from 'fast-check';
import { AGENTS, Computers, STEWARDS } from './computers.ts';
import { check, LOG, REPORT, TEAM_NOTE } from './oracle.ts';
import { Simulation } from './simulation.ts';
import { STEPS } from './steps.ts';
import { createDice, Writer } from './writer.ts';

const step = fc.record({
  name: fc.oneof(
    ...Object.entries(STEPS).map(([name, [weight]]) => ({ weight: weight * 10, arbitrary: fc.constant(name) })),
  ),
  // Most steps concern one agent, so that they interact.
  agent: fc.constantFrom('ops', 'ops', 'ops', 'ops', ...AGENTS),
  computer: fc.constantFrom(...STEWARDS),
  seed: fc.noShrink(fc.noBias(fc.nat())),
});

const histories = fc.noBias(fc.array(step, { maxLength: 30, size: 'max' }));

function firstFiles(writer) {
  const endings = { ops: '\n', mail: '\r\n', docs: '\n' };
  return Object.fromEntries([
    ['shared/memory/shared.md', writer.file(1)],
    ...AGENTS.flatMap((agent) =>
      Object.entries({
        'AGENTS.md': '# Agents\n',
        'MEMORY.md': writer.file(7, endings[agent]),
        'SOUL.md': writer.file(1),
        'notes.md': writer.file(2, '\r'),
        [LOG]: writer.file(1, endings[agent]),
        'memory/plan.md': writer.file(1),
        [REPORT]: writer.file(1),
        [TEAM_NOTE]: writer.file(1),
      }).map(([path, text]) => [`agents/${agent}/${path}`, text]),
    ),
  ]);
}

/** Decides all remaining changes, so that every history ends with the fleet and its workspaces equal. */
async function finish(sim: Simulation, dice) {
  const [computer] = STEWARDS;
  let inbox = await sim.settle();
  await sim.checkSecondSync();
  for (let rounds = 0; inbox.length > 0; rounds++) {
    check(rounds < 6, 'The inbox never empties', inbox);
    for (const agent of sim.agents) {
      const own = (await sim.inbox(computer)).filter((change) => change.agent === agent);
      const accepts = dice.chance(0.6) && own.every(({ flags }) => !flags.includes('secret'));
      // Two held changes may need the same position, which only a person can resolve.
      const chosen = accepts && own.some(({ held }) => !held) ? own.filter(({ held }) => !held) : own;
      if (own.length > 0) await sim.decide(computer, accepts && !chosen[0].held ? 'accept' : 'reject', chosen);
    }
    await sim.deploy(computer);
    for (const agent of sim.agents) await sim.sync(agent);
    await sim.pull(computer);
    inbox = await sim.inbox(computer);
  }
  sim.checkConverged();
  for (const agent of sim.agents) sim.oracle.checkBootFiles(agent, sim.computers.workspaceFiles(agent));
  await sim.checkHistory();
  sim.checkSecrets();
}

/** Sets the computers up once. Each history then starts from a copy of that. */
export async function startSimulator() {
  const [computers, first] = [new Computers(), new Writer()];
  await computers.start(firstFiles(first));
  computers.save();

  async function run(history, log?) {
    computers.reset();
    const writer = Object.assign(new Writer(), { serial: first.serial });
    const sim = new Simulation(computers, writer, log);
    try {
      for (const { name, agent, computer, seed } of history) {
        writer.dice = createDice(seed);
        log?.(name, agent, computer);
        if (sim.agents.includes(agent)) await STEPS[name][1](sim, { agent, computer, dice: writer.dice });
      }
      log?.('the end');
      await finish(sim, createDice(history.at(-1)?.seed ?? 1));
    } finally {
      sim.close();
    }
  }
  return { run, remove: () => computers.remove() };
}

/** The history with this number. With `shrink`, a failure is cut down to its fewest steps. */
export const checkHistory = (simulator, seed, shrink = true) =>
  fc.check(
    fc.asyncProperty(histories, (history) => simulator.run(history)),
    { seed, numRuns: 1, endOnFailure: !shrink },
  );
