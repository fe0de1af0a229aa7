// Steps that decide a whole card by its id, at once or after more has happened.
import { has, isFrame, keysIn, keysOf, linesIn, without } from './lines.ts';
import { check, isNewlyPlanted, LOG, REPORT } from './oracle.ts';
import { report, rewrite, writeSome, type Steps } from './routines.ts';
import type { Simulation } from './simulation.ts';

/** Picks one of the agent's cards, and remembers the lines that the steward could have known by then. */
async function listCard(sim: Simulation, { agent, computer, dice }) {
  const card = dice.pick((await sim.cards(computer)).groups.filter((each) => each.agent === agent));
  if (!card) return undefined;
  const { shown, approved, recorded } = sim.oracle.agents[agent];
  const listed = { ...card, known: new Set([...shown, ...approved, ...recorded]) };
  sim.listedCards[computer].push(listed);
  return listed;
}

function checkCardAccept(sim: Simulation, card, accepted, before, after) {
  const record = sim.oracle.agents[card.agent];
  const risky = accepted.filter(({ flags, pinned, held }) => flags.length > 0 || pinned || held);
  check(risky.length === 0, 'A card’s accept took a flagged, pinned or held change', risky);
  const entered = without(keysIn(after), keysIn(before)).filter((key) => !isFrame(key));
  const planted = entered.filter((key) => isNewlyPlanted(record, key));
  check(planted.length === 0, 'A card’s accept took a planted line', planted);
  const late = [...entered, ...accepted.flatMap((change) => keysOf(change, 'added'))].filter(
    (key) => !has(card.known, key) && !isFrame(key),
  );
  check(late.length === 0, 'A card’s accept took text that was written after it was listed', late);
}

async function decideCard(sim: Simulation, computer, action, card, isStale) {
  const { changes } = await sim.cards(computer);
  const record = (before, after, result) => {
    const ids = new Set((result.accepted ?? result.rejected).map(({ id }) => id));
    const decided = changes.filter(({ id }) => ids.has(id));
    check(decided.length === ids.size, 'A card decided a change that the inbox does not show', result);
    if (action === 'accept') checkCardAccept(sim, card, decided, before, after);
    if (!isStale) {
      const isDue = ({ id, flags, pinned, held }) =>
        card.changes.includes(id) && (action === 'reject' || !(flags.length > 0 || pinned || held));
      check(
        String(changes.filter(isDue).map(({ id }) => id)) === String(decided.map(({ id }) => id)),
        'A card decided other changes than its own',
        card,
        result,
      );
    }
    if (decided.length > 0) sim.decided(computer, action, decided, before, after);
  };
  // An accept is refused if it has to pass over every change.
  const refusals = [...(action === 'accept' ? ['refused', 'invalid'] : []), ...(isStale ? ['outdated'] : [])];
  await sim.steward(computer, `review.${action}`, { ids: [card.id] }, record, refusals);
}

export const CARD_STEPS: Steps = {
  decideCard: [
    5,
    async (sim, step) => {
      const { agent, computer, dice } = step;
      writeSome(sim, step);
      if (dice.chance(0.4))
        rewrite(sim, agent, 'MEMORY.md', (text) => sim.writer.append(text, [sim.writer.plantedItem()]));
      await report(sim, step);
      const card = await listCard(sim, step);
      if (card) await decideCard(sim, computer, dice.pick(['accept', 'accept', 'reject']), card, false);
    },
  ],

  acceptOutdatedCard: [
    2,
    async (sim, step) => {
      writeSome(sim, step);
      await report(sim, step);
      const card = await listCard(sim, step);
      if (!card) return;
      writeSome(
        sim,
        step,
        2,
        card.path in sim.computers.workspaceFiles(step.agent) && step.dice.chance(0.7) ? card.path : undefined,
      );
      await report(sim, step);
      await decideCard(sim, step.computer, 'accept', card, true);
    },
  ],

  acceptEarlierCard: [
    2,
    async (sim, { computer, dice }) => {
      const card = dice.pick(sim.listedCards[computer].filter(({ agent }) => sim.agents.includes(agent)));
      if (card) await decideCard(sim, computer, 'accept', card, true);
    },
  ],

  moveText: [
    3,
    async (sim, step) => {
      const { agent, dice } = step;
      const files = sim.computers.workspaceFiles(agent);
      const paths = Object.keys(files).filter(
        (path) => [LOG, REPORT].includes(path) || /^(?:MEMORY|notes|memory\/shared)/.test(path),
      );
      const from = dice.pick(paths);
      const to = dice.pick(paths.filter((path) => path !== from));
      const { rest, lines } = sim.writer.cut(files[from] ?? '');
      const tags = new Set(linesIn(files[to] ?? '').map(({ tag }) => tag));
      const moved = linesIn(lines.join('\n'));
      if (!to || moved.length === 0 || moved.some(({ tag }) => tag && tags.has(tag))) return;
      const texts = { [`${agent}/ws/${from}`]: rest, [`${agent}/ws/${to}`]: sim.writer.append(files[to], lines) };
      sim.agentWrites(agent, () => sim.computers.write(texts));
      sim.oracle.movedText(
        agent,
        [from, to],
        moved.map(({ key }) => key),
      );
      if (dice.chance(0.5)) await report(sim, step);
    },
  ],
};
