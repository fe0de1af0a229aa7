// What agents and stewards do in many kinds of step.
import { isSimulated } from './oracle.ts';
import type { Simulation } from './simulation.ts';

/** By name: how often a step is chosen, and what it does. */
export type Steps = Record<string, [weight: number, run: (sim: Simulation, step) => unknown]>;

/** MEMORY.md most of the time, so that edits overlap. */
export function pickFile(dice, paths) {
  const memory = paths.find((path) => path.endsWith('MEMORY.md'));
  return memory && dice.chance(0.6) ? memory : dice.pick(paths.filter(isSimulated));
}

export function writeSome(sim: Simulation, { agent, dice }, count = 1 + dice.below(3), only?) {
  const path = only ?? pickFile(dice, Object.keys(sim.computers.workspaceFiles(agent)));
  for (let edits = 0; edits < count; edits++)
    sim.agentWrites(agent, () => {
      const edit = sim.writer.edit(sim.computers.read(`${agent}/ws/${path}`));
      sim.computers.write({ [`${agent}/ws/${path}`]: edit.text });
      return edit;
    });
}

export async function report(sim: Simulation, { agent, computer }) {
  await sim.sync(agent, false);
  await sim.pull(computer);
}

export const canBeAccepted = ({ flags }) => !flags.includes('secret');

function actionsFor(change) {
  const isEntry = change.kind === 'edit' && !change.flags.includes('wipe') && canBeAccepted(change);
  const isItem =
    isEntry && change.added[0]?.startsWith('- ') && change.added.every((line) => /^(?:- | {2})/.test(line));
  return [
    'reject',
    'reject',
    ...(canBeAccepted(change) ? ['accept', 'accept'] : []),
    ...(isItem && change.removed.length === 0 ? ['edit'] : []),
    ...(isItem && !change.shared && !change.held && change.removed.length === 0 ? ['share'] : []),
    ...(isEntry && change.removed.length === 1 && change.added.length === 1 && isItem ? ['both'] : []),
  ];
}

export async function decideSome(sim: Simulation, { agent, computer, dice }, count = 1 + dice.below(3)) {
  for (let decisions = 0; decisions < count; decisions++) {
    const change = dice.pick((await sim.inbox(computer)).filter((each) => each.agent === agent));
    if (change) await sim.decide(computer, dice.pick(actionsFor(change)), [change]);
  }
}

export async function ship(sim: Simulation, { agent, computer, dice }) {
  await sim.deploy(computer);
  await sim.sync(agent, dice.chance(0.7));
}

/** Replaces the text of one of the agent's files, or creates the file. */
export function rewrite(sim: Simulation, agent, path, change) {
  const text = sim.computers.workspaceFiles(agent)[path] ?? '';
  sim.agentWrites(agent, () => sim.computers.write({ [`${agent}/ws/${path}`]: change(text) }));
}

/** Whether what the agent writes now reaches the next pull as it is. */
export const isCalm = (sim: Simulation, agent) =>
  !sim.computers.isRemoteDown && !sim.crashAt && !sim.oracle.agents[agent].isRestored;
