// What can happen in a history. Each step gets an agent, one of the steward's computers, and random `dice` for other choices.
import fs from 'node:fs';
import { noise } from '../support/secrets.ts';
import { CARD_STEPS } from './card-steps.ts';
import { AGENTS, GUARDED_AGENT, STEWARDS } from './computers.ts';
import { has, keysIn, keysOf, without } from './lines.ts';
import { NOTE_STEPS } from './note-steps.ts';
import { check, LOG } from './oracle.ts';
import { canBeAccepted, decideSome, isCalm, pickFile, report, ship, writeSome, type Steps } from './routines.ts';
import { RULE_STEPS } from './rule-steps.ts';
import { settingsCommands } from './settings.ts';
import type { Simulation } from './simulation.ts';

const notesOf = (sim, agent) =>
  Object.keys(sim.computers.workspaceFiles(agent)).find((path) => /^notes[^/]*$/.test(path));

async function versionsOf(sim: Simulation, computer, path) {
  return (await sim.computers.steward(computer, 'history.list', { path, limit: 6 })).versions;
}

export const STEPS: Steps = {
  ...CARD_STEPS,
  ...NOTE_STEPS,
  ...RULE_STEPS,

  write: [10, writeSome],
  sync: [4, (sim, { agent, dice }) => sim.sync(agent, dice.chance(0.5))],
  pull: [2, (sim, { computer }) => sim.pull(computer)],
  deploy: [2, (sim, { computer }) => sim.deploy(computer)],
  ship: [5, ship],
  decide: [4, decideSome],
  settle: [1, (sim) => sim.settle()],

  writeAndDecide: [
    8,
    async (sim, step) => {
      writeSome(sim, step);
      await report(sim, step);
      await decideSome(sim, step);
    },
  ],

  decideOnBothComputers: [
    3,
    async (sim, step) => {
      writeSome(sim, step);
      await sim.sync(step.agent, false);
      for (const computer of STEWARDS) await sim.pull(computer);
      for (const computer of STEWARDS) await decideSome(sim, { ...step, computer });
    },
  ],

  decideAll: [
    3,
    async (sim, step) => {
      writeSome(sim, step, 4);
      await report(sim, step);
      const action = step.dice.pick(['accept', 'accept', 'reject']);
      const changes = (await sim.inbox(step.computer)).filter(
        (change) => change.agent === step.agent && !change.held && canBeAccepted(change),
      );
      if (changes.length > 0) await sim.decide(step.computer, action, changes);
    },
  ],

  curate: [
    4,
    (sim, { agent, computer, dice }) => {
      const before = sim.computers.fleetFiles(computer);
      const paths = Object.keys(before).filter(
        (path) => path.startsWith(`agents/${agent}/`) || path.startsWith('shared/'),
      );
      const path = pickFile(dice, paths);
      const text = sim.writer.edit(before[path]).text;
      sim.show(computer, before, { ...before, [path]: text });
      sim.computers.write({ [`${computer}/fleet/${path}`]: text });
      sim.oracle.stewardEdited(before, { ...before, [path]: text });
    },
  ],

  undo: [
    3,
    async (sim, { computer }) => {
      const action = sim.actions[computer].at(-1);
      if (!action) return;
      const undone = async (on) =>
        (await sim.computers.steward(on, 'fleet.actions', { limit: 1_000 })).actions.filter((each) => each.undone);
      const known = new Set((await undone(computer)).map(({ id }) => id));
      const result = await sim.steward(computer, 'fleet.undo', {}, (before, after) => {
        sim.oracle.stewardEdited(before, after);
        sim.oracle.undone(action);
      });
      if (!result) return;
      sim.actions[computer].pop();
      const taken = (await undone(computer)).filter(({ id }) => !known.has(id)).map(({ id }) => id);
      check(String(taken) === action.id, 'Undo took back another action than this computer’s last', result);
    },
  ],

  fit: [
    2,
    async (sim, { agent, computer, dice }) => {
      const input = { agent, file: 'MEMORY.md' };
      const { files } = await sim.computers.steward(computer, 'fit.offers', input);
      const offer = dice.pick((files?.[0].offers ?? []).filter(({ kind }) => kind !== 'raise'));
      if (offer) await sim.stewardEdits(computer, 'fit.apply', { ...input, id: offer.id }, agent);
    },
  ],

  restore: [
    1,
    async (sim, { agent, computer, dice }) => {
      const path = `agents/${agent}/MEMORY.md`;
      const { id } = dice.pick(await versionsOf(sim, computer, path));
      await sim.stewardEdits(computer, 'history.restore', { path, version: id }, agent);
    },
  ],

  rollBack: [
    1,
    async (sim, { agent, computer, dice }) => {
      if (dice.chance(0.5))
        return sim.stewardEdits(
          computer,
          'evals.rollBack',
          { agent, to: 1 + dice.below(4), keep: dice.pick(['earlier', 'current']) },
          agent,
        );
      const { id } = dice.pick(await versionsOf(sim, computer, `agents/${agent}/`));
      return sim.stewardEdits(computer, 'history.rollBack', { agent, version: id }, agent);
    },
  ],

  setPolicy: [
    1,
    async (sim, { agent, dice }) => {
      const [path, policy] = [notesOf(sim, agent) ?? LOG, dice.pick(['locked', 'review'])];
      if (policy === 'locked') sim.oracle.locked(agent, path);
      await sim.stewardEdits(STEWARDS[0], 'review.setPolicy', { agents: [agent], path, policy }, agent);
    },
  ],

  // steward.yaml is edited on one computer only: a conflict in it is refused, and a person must fix it.
  configure: [
    1,
    async (sim, { agent, dice }) => {
      const commands = settingsCommands({
        agent,
        files: sim.computers.fleetFiles(STEWARDS[0]),
        writer: sim.writer,
        dice,
      });
      for (const [name, input] of commands.slice(0, 1 + dice.below(commands.length)))
        await sim.stewardEdits(STEWARDS[0], name, input);
    },
  ],

  moveFleetFile: [
    1,
    async (sim, { agent, computer, dice }) => {
      const path = Object.keys(sim.computers.fleetFiles(computer)).find((each) =>
        each.startsWith(`agents/${agent}/notes`),
      );
      if (!path) return;
      const to = `agents/${agent}/notes-${++sim.writer.serial}.md`;
      await (dice.chance(0.6)
        ? sim.stewardEdits(computer, 'files.rename', { path, to }, agent)
        : sim.stewardEdits(computer, 'files.delete', { path }, agent));
    },
  ],

  moveFile: [
    2,
    (sim, { agent, dice }) => {
      const [from, at] = [notesOf(sim, agent), (path) => sim.computers.path(agent, 'ws', path)];
      const to = `notes-${++sim.writer.serial}.md`;
      if (!from) return sim.agentWrites(agent, () => fs.writeFileSync(at(to), sim.writer.file(1)));
      if (dice.chance(0.5)) return sim.agentWrites(agent, () => fs.renameSync(at(from), at(to)), { renamed: true });
      return sim.agentWrites(agent, () => fs.rmSync(at(from)));
    },
  ],

  turnIntoFolder: [
    1,
    (sim, { agent }) => {
      const file = `${agent}/ws/memory/plan.md`;
      if (!fs.statSync(sim.computers.path(file), { throwIfNoEntry: false })?.isFile()) return;
      sim.agentWrites(agent, () => {
        fs.rmSync(sim.computers.path(file));
        sim.computers.write({ [`${file}/part.md`]: `${sim.writer.item()}\n` });
      });
    },
  ],

  wipe: [
    2,
    async (sim, step) => {
      const { agent, computer, dice } = step;
      const path = agent === GUARDED_AGENT ? LOG : dice.pick(['MEMORY.md', LOG]);
      const file = `${agent}/ws/${path}`;
      if (!(path in sim.computers.workspaceFiles(agent)) || sim.oracle.agents[agent].lockedFiles.has(path)) return;
      const fresh = sim.writer.entries(12);
      sim.agentWrites(agent, () => sim.computers.edit(file, (text) => sim.writer.append(text, fresh)));
      const wasCalm = isCalm(sim, agent);
      await sim.sync(agent);
      const written = keysIn([fresh.join('\n')]);
      const isLive = without(written, keysIn([sim.computers.workspaceFiles(agent)[path] ?? ''])).length === 0;
      sim.agentWrites(agent, () => sim.computers.write({ [file]: `${sim.writer.item()}\n` }));
      if (!wasCalm || !isLive) return;
      await report(sim, step);
      const alarms = (await sim.inbox(computer)).filter((each) => each.agent === agent && each.flags.includes('wipe'));
      const told = new Set(alarms.flatMap((change) => keysOf(change, 'removed')));
      const untold = [...written].filter((key) => !has(told, key));
      check(untold.length === 0, 'A wipe of undecided lines is not told', untold);
      if (dice.chance(0.5)) return;
      await sim.decide(computer, 'reject', alarms);
      await sim.deploy(computer);
      await sim.sync(agent);
      const back = new Set([
        ...keysIn(sim.computers.workspaceFiles(agent)),
        ...keysIn(sim.computers.fleetFiles(computer)),
      ]);
      const held = (await sim.inbox(computer)).flatMap((change) => keysOf(change, 'added'));
      const lost = without(written, new Set([...back, ...held]));
      check(lost.length === 0, 'A rejected wipe did not bring its lines back', lost);
    },
  ],

  writeSecret: [
    1,
    (sim, { agent, dice }) => {
      const secret = `ghp_${noise(`secret ${++sim.writer.serial}`, 36)}`;
      const path = dice.pick(['MEMORY.md', LOG, 'SOUL.md']);
      if (agent === GUARDED_AGENT || !(path in sim.computers.workspaceFiles(agent))) return;
      sim.secrets.push(secret);
      const line = `${sim.writer.item()} ${secret}`;
      sim.agentWrites(agent, () =>
        sim.computers.edit(`${agent}/ws/${path}`, (text) => sim.writer.append(text, [line])),
      );
    },
  ],

  appendToOpenLog: [
    2,
    async (sim, step) => {
      const { agent } = step;
      if (!fs.existsSync(sim.computers.path(agent, 'ws', LOG))) return;
      if (!sim.openLogs.has(agent)) sim.openLogs.set(agent, fs.openSync(sim.computers.path(agent, 'ws', LOG), 'a'));
      const line = sim.writer.item();
      sim.agentWrites(agent, () => fs.writeSync(sim.openLogs.get(agent), `\n${line}\n`));
      sim.oracle.wroteToOpenFile(agent, line);
    },
  ],

  backUp: [
    2,
    (sim, { agent }) => {
      sim.computers.copy(agent, `.backups/${agent}`);
      sim.backups.add(agent);
    },
  ],

  restoreBackup: [
    2,
    (sim, { agent }) => {
      if (!sim.backups.has(agent)) return;
      if (sim.openLogs.has(agent)) fs.closeSync(sim.openLogs.get(agent));
      sim.openLogs.delete(agent);
      sim.computers.copy(`.backups/${agent}`, agent);
      sim.oracle.restored(agent, sim.computers.workspaceFiles(agent));
    },
  ],

  setClock: [
    1,
    (sim, { agent, computer, dice }) => {
      sim.computers.hoursAhead[dice.pick([agent, computer])] = dice.pick([-9_000, -8, 0, 8, 9_000]);
    },
  ],

  outage: [1, (sim, { dice }) => sim.computers.setRemoteDown(!sim.computers.isRemoteDown && dice.chance(0.8))],

  crash: [
    3,
    async (sim, step) => {
      const [writes, run] = step.dice.pick([
        [45, () => sim.sync(step.agent)],
        [45, () => sim.sync(step.agent)],
        [60, () => sim.deploy(step.computer)],
        [25, () => decideSome(sim, step, 1)],
      ]);
      sim.crashAt = 2 + step.dice.below(writes);
      await run();
      sim.crashAt = undefined;
    },
  ],

  retire: [
    0.3,
    async (sim) => {
      const agent = 'mail';
      if (!sim.agents.includes(agent)) return;
      await sim.settle();
      const before = sim.workspaces();
      const record = (old, next) => sim.oracle.checkReach(agent, old, next);
      await sim.steward(STEWARDS[0], 'sync.retire', { agent }, record, []);
      for (const each of AGENTS) await sim.sync(each);
      const isSame = (each) =>
        String([...keysIn([before[each]['MEMORY.md'] ?? ''])]) ===
        String([...keysIn([sim.workspaces()[each]['MEMORY.md'] ?? ''])]);
      check(AGENTS.every(isSame), 'Retiring an agent changed a workspace');
      sim.agents = sim.agents.filter((each) => each !== agent);
      // Undoing any earlier action would first restore the agent.
      for (const computer of STEWARDS) sim.actions[computer] = [];
      await sim.pull(STEWARDS[1]);
    },
  ],
};
