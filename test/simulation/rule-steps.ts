// Steps with standing rules. steward.yaml is edited on the first computer only, but rules apply on both.
import { STEWARDS } from './computers.ts';
import { COUNT, linesIn, tagOf } from './lines.ts';
import { check } from './oracle.ts';
import { report, rewrite, type Steps } from './routines.ts';
import type { Simulation } from './simulation.ts';

const [FIRST] = STEWARDS;

async function read(sim: Simulation, name, input = {}) {
  const result = await sim.computers.steward(FIRST, name, input);
  check(!result.error, `${name} failed`, result.error);
  return result;
}

async function addRule(sim: Simulation, { agent, dice }) {
  const { offers } = await read(sim, 'rules.offers');
  const { rules } = await read(sim, 'rules.possible', { agent });
  const hasCount = ({ file, heading }) =>
    linesIn(sim.computers.workspaceFiles(agent)[file] ?? '').some(
      (line) => line.heading === tagOf(heading) && COUNT.test(line.text),
    );
  const rule = offers.find((offer) => offer.agent === agent) ?? dice.pick(rules.filter(hasCount));
  if (!rule || !(await sim.stewardEdits(FIRST, 'rules.add', { rule }))) return;
  sim.oracle.addedRule(agent, rule);
  if (dice.chance(0.2))
    await sim.stewardEdits(FIRST, 'pins.add', { agent, pin: { file: rule.file, section: rule.heading } });
  if (dice.chance(0.8)) await sim.deploy(FIRST);
}

/** Updates counts in the file of a rule: most of those under its heading, and a few others. Some get a new word too. */
function updateCounts(sim: Simulation, { agent, dice }, { file, heading }) {
  const text = sim.computers.workspaceFiles(agent)[file];
  if (text === undefined) return;
  const lines = linesIn(text).filter(
    (line) => COUNT.test(line.text) && dice.chance(line.heading === tagOf(heading) ? 0.8 : 0.15),
  );
  const update = (line) =>
    sim.writer.withNewCount(line).replace('- ', dice.chance(0.2) ? `- ${sim.writer.word()} ` : '- ');
  rewrite(sim, agent, file, () => lines.reduce((next, line) => next.replace(line.text, () => update(line.text)), text));
}

async function undoUpdate(sim: Simulation, { computer }) {
  const taken = sim.taken[computer].pop();
  if (!taken || !sim.agents.includes(taken.agent)) return;
  await sim.steward(computer, 'fleet.undo', { id: taken.action }, (before, after) => {
    sim.oracle.stewardEdited(before, after);
    for (const { values } of taken.updates) for (const { to } of values) sim.undoneCounts[computer].add(to);
  });
  await sim.pull(computer);
}

const listRules = (sim: Simulation, agent) => sim.computers.settingsOf(FIRST, agent)?.standingRules ?? [];

export const RULE_STEPS: Steps = {
  addRule: [1, addRule],

  updateUnderRule: [
    6,
    async (sim, step) => {
      const { agent, dice } = step;
      if (listRules(sim, agent).length === 0) await addRule(sim, step);
      const rule = dice.pick([
        ...listRules(sim, agent),
        ...(sim.computers.settingsOf(FIRST, agent).declinedRules ?? []),
      ]);
      if (!rule) return;
      updateCounts(sim, step, rule);
      await report(sim, step);
      if (dice.chance(0.5)) for (const computer of STEWARDS) await sim.pull(computer);
      if (dice.chance(0.3)) await undoUpdate(sim, step);
    },
  ],

  revokeRule: [
    1,
    async (sim, step) => {
      const rule = step.dice.pick((await read(sim, 'rules.list')).rules);
      if (!rule) return;
      await sim.stewardEdits(FIRST, 'rules.revoke', { id: rule.id });
      updateCounts(sim, { ...step, agent: rule.agent }, rule);
    },
  ],

  undoUpdate: [1, undoUpdate],
};
