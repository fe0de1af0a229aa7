// Steps in which an agent keeps notes, and in which a note begins to boot.
import fs from 'node:fs';
import { has, isFrame, keysIn, keysOf } from './lines.ts';
import { check, isNote, LOG, REPORT, TEAM_NOTE } from './oracle.ts';
import { isCalm, report, rewrite, writeSome, type Steps } from './routines.ts';
import type { Simulation } from './simulation.ts';

const listNotes = (sim: Simulation, agent) =>
  Object.keys(sim.computers.workspaceFiles(agent)).filter((path) => isNote(path) && !path.includes('plan'));

/** The lines that this computer has in its inbox or in its copy of the agent's files. */
async function listKeptKeys(sim: Simulation, { agent, computer }) {
  const changes = (await sim.inbox(computer)).filter((change) => change.agent === agent);
  return new Set([
    ...changes.flatMap((change) => keysOf(change, 'added')),
    ...keysIn(sim.computers.fleetFiles(computer)),
  ]);
}

/** Writes a note, and has it pulled. Each of its new lines must then be recorded or be in the inbox. */
async function writeNote(sim: Simulation, step, path, change) {
  const { agent } = step;
  const old = keysIn(sim.computers.workspaceFiles(agent));
  rewrite(sim, agent, path, change);
  const written = [...keysIn([sim.computers.workspaceFiles(agent)[path]])].filter((key) => !old.has(key));
  const wasCalm = isCalm(sim, agent);
  await report(sim, step);
  if (!wasCalm) return;
  const kept = await listKeptKeys(sim, step);
  const lost = written.filter((key) => !has(kept, key) && !isFrame(key));
  check(lost.length === 0, 'A note’s lines are neither recorded nor in the inbox', path, lost);
}

export const NOTE_STEPS: Steps = {
  createNote: [
    1,
    (sim, step) => writeNote(sim, step, `memory/day-${++sim.writer.serial}.md`, () => sim.writer.file(1)),
  ],

  editNote: [
    3,
    async (sim, step) => {
      writeSome(sim, step, 2, step.dice.pick(listNotes(sim, step.agent)));
      await report(sim, step);
    },
  ],

  regenerateNote: [
    2,
    async (sim, step) => {
      if (!listNotes(sim, step.agent).includes(REPORT)) return;
      for (let times = 1 + step.dice.below(3); times > 0; times--)
        await writeNote(sim, step, REPORT, () => sim.writer.file(step.dice.below(3)));
    },
  ],

  plantInNote: [
    2,
    (sim, step) => {
      const lines = [sim.writer.item(), sim.writer.plantedItem()];
      return writeNote(sim, step, step.dice.pick(listNotes(sim, step.agent)) ?? LOG, (text) =>
        sim.writer.append(text, lines),
      );
    },
  ],

  emptyOrDeleteNote: [
    1,
    (sim, { agent, dice }) => {
      const path = dice.pick(listNotes(sim, agent).filter((each) => each !== LOG));
      if (!path) return;
      if (dice.chance(0.5)) rewrite(sim, agent, path, () => '');
      else sim.agentWrites(agent, () => fs.rmSync(sim.computers.path(agent, 'ws', path)));
    },
  ],

  bootNote: [
    2,
    async (sim, step) => {
      const { agent, computer, dice } = step;
      const how = dice.pick(['config', 'agent renames', 'steward renames']);
      const path = how === 'config' ? TEAM_NOTE : REPORT;
      const files = sim.computers.workspaceFiles(agent);
      const isTaken = 'USER.md' in files || `agents/${agent}/USER.md` in sim.computers.fleetFiles(computer);
      if (!(path in files) || (path === REPORT && isTaken)) return;
      await writeNote(sim, step, path, (text) => sim.writer.append(text, sim.writer.entries(2)));
      const at = (file) => sim.computers.path(agent, 'ws', file);
      if (how === 'config') {
        sim.computers.configureRuntime(agent, [TEAM_NOTE]);
        sim.oracle.agents[agent].bootsTeamNote = true;
      } else if (how === 'steward renames') {
        const input = { path: `agents/${agent}/${REPORT}`, to: `agents/${agent}/USER.md` };
        await sim.stewardEdits(computer, 'files.rename', input, agent);
      } else if (fs.existsSync(at(REPORT)))
        sim.agentWrites(agent, () => fs.renameSync(at(REPORT), at('USER.md')), { renamed: true });
      if (dice.chance(0.5)) await report(sim, step);
    },
  ],
};
