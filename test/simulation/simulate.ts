// One seeded history of a steward and two agents. It drives a fleet in memory, or a real one on disk.
import { GUARDED, UNGUARDED } from '../support/model.ts';
import { diceFrom } from './dice.ts';
import { check, FileRecord, isHeading, START, textOf } from './record.ts';
import { AGENTS } from './scenarios.ts';

const STEPS = 70;
const ACTIONS = ['write', 'write', 'write', 'curate', 'sync', 'sync', 'pull', 'decide', 'decide', 'deploy', 'undo'];

export async function simulate(makeFleet, scenario, seed, log?) {
  const dice = diceFrom(seed);
  const { random, pick } = dice;
  const start = Object.fromEntries(scenario.files.map(({ source }) => [source, textOf(START)]));
  const fleet = await makeFleet(start, { ops: UNGUARDED, docs: scenario.guarded ? GUARDED : UNGUARDED });
  const records = scenario.files.map((file) => new FileRecord(file, scenario, fleet));
  const recordOf = ({ path }) => records.find(({ file }) => file.path === path);
  const decisions = [];
  let inbox = [];

  /** For all that the steward does. Nothing else can change the inbox. */
  async function asSteward(action) {
    await records.reduce((inner, record) => () => record.watching(inner), action)();
    inbox = await fleet.changes();
    for (const record of records) record.checkInbox(inbox.filter((change) => recordOf(change) === record));
  }

  async function decide(change) {
    const canKeepBoth = change.kind === 'edit' && change.added.length > 0 && change.removed.length > 0;
    const action = canKeepBoth && random() < 0.3 ? 'both' : pick(['accept', 'reject']);
    log?.(action, change.agent, change.path, change.heldBecause ?? '', change.removed, change.added);
    recordOf(change).decided(action, change);
    decisions.push(change);
    await asSteward(() => fleet.decide(action, [change]));
  }

  const actions = {
    write(name) {
      const record = pick(records.filter(({ file }) => file.agents.includes(name)));
      fleet.write({ [record.file.path]: record.edit(name, dice) }, name);
    },
    curate() {
      const record = pick(records);
      return asSteward(() => fleet.curate({ [record.file.source]: record.edit('steward', dice) }));
    },
    sync: (name) =>
      fleet.sync(name, { push: random() < 0.8, obey: random() < 0.3, crashAt: random() < 0.2 ? random() : undefined }),
    pull: () => asSteward(() => fleet.pull({ logs: true })),
    deploy: () => asSteward(() => fleet.deploy()),
    decide(name) {
      const change = pick(
        inbox.filter(({ agent, added }) => agent === name && !(scenario.keepsSections && added.some(isHeading))),
      );
      return change && decide(change);
    },
    undo() {
      const change = random() < 0.5 && decisions.pop();
      if (change) recordOf(change).undone(change);
      return change && asSteward(() => fleet.undo());
    },
  };
  const show = (...words) =>
    log?.(
      ...words,
      ...records.flatMap((record) =>
        [record.fleet(), ...AGENTS.map(record.disk)].map((lines) => `\n    ${lines.join(' ')}`),
      ),
    );

  for (let step = 0; step < STEPS; step++) {
    const [action, name] = [pick(ACTIONS), pick(AGENTS)];
    await actions[action](name);
    show(action, name);
    for (const record of records) record.checkFiles();
  }

  const settle = () => asSteward(() => fleet.settle({ obey: true }));
  await settle();
  show('settled');
  for (const record of records) {
    record.checkFiles();
    for (const name of record.file.agents)
      record.checkSettled(
        name,
        inbox.filter((change) => recordOf(change) === record),
      );
  }
  const bytes = () => JSON.stringify(records.map(({ file }) => AGENTS.map((name) => fleet.read(file.path, name))));
  const before = bytes();
  await settle();
  check(bytes() === before, 'a second sync changed a file');

  for (let left = 300; inbox.length > 0; await decide(pick(inbox))) check(left--, 'the inbox never empties');
  await settle();
  show('end');
  for (const record of records) {
    record.checkFiles();
    for (const name of record.file.agents)
      check(String(record.disk(name)) === String(record.fleet()), `did not converge: ${name}`);
  }
}
