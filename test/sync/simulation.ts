// Seeded histories of a steward and two agents on one shared file, checked against a record of who really did what.
import { GUARDED, Model, UNGUARDED } from '../support/model.ts';

const PATH = 'MEMORY.md';
const SOURCE = `shared/${PATH}`;
const AGENTS = ['ops', 'docs'];
const RULE = '---';
const STEPS = 70;

const PLAIN = ['append', 'append', 'insert', 'reword', 'remove'];
export const SCENARIOS = {
  plain: { edits: PLAIN },
  sections: { edits: [...PLAIN, 'section'], keepsSections: true },
  moves: { edits: [...PLAIN, 'section', 'move', 'shuffle'] },
  repeats: { edits: [...PLAIN, 'rule', 'rule', 'echo'] },
  guarded: { edits: [...PLAIN, 'section'], guarded: true },
  everything: { edits: [...PLAIN, 'section', 'move', 'shuffle', 'rule'], guarded: true },
};

const isHeading = (line) => line.startsWith('#');
const isFact = (line) => line.startsWith('- ');
const linesOf = (text = '') => text.split(/\r?\n/).filter(Boolean);
const headingOver = (lines, line) => lines.slice(0, lines.indexOf(line)).findLast(isHeading);

function randomFrom(seed) {
  let state = Math.imul(seed, 0x9e3779b1) | 1;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

export function simulate({ edits, guarded = false, keepsSections = false }, seed, log = (..._words: unknown[]) => {}) {
  const random = randomFrom(seed);
  const pick = (items) => items[Math.floor(random() * items.length)];
  const check = (holds, fault) => {
    if (!holds) throw new Error(`${fault} (seed ${seed})`);
  };
  const textOf = (lines, ending) =>
    lines.map((line, at) => (at > 0 && !isFact(line) ? ending : '') + line + ending).join('');

  const start = ['## one', '- fact1', '- fact2', '- fact3', '## two', '- fact4', '- fact5'];
  const model = new Model({ [SOURCE]: textOf(start, '\n') }, { ops: UNGUARDED, docs: guarded ? GUARDED : UNGUARDED });
  const fleet = () => linesOf(model.fleet[SOURCE]);
  const disk = (name) => linesOf(model.read(PATH, name));

  let clock = 0;
  let serial = 5;
  const events = new Map();
  const note = (...words) => events.set(words.join('|'), [...(events.get(words.join('|')) ?? []), ++clock]);
  const times = (...words) => events.get(words.join('|')) ?? [];
  const last = (...words) => times(...words).at(-1) ?? 0;
  const homes = new Map();
  const facts = new Set(start.filter(isFact));
  for (const line of start) note('approved', line);

  function edit(who, lines) {
    const next = [...lines];
    const target = next.indexOf(pick(next.filter(isFact)));
    const place = () => 1 + Math.floor(random() * next.length);
    const fresh = () => `- fact${++serial}`;
    const kind = pick(edits);
    const echo = pick([...facts].filter((line) => !next.includes(line) && next.includes(homes.get(line))));
    if (kind === 'append') next.push(fresh());
    if (kind === 'insert') next.splice(place(), 0, fresh());
    if (kind === 'section') next.push(`## topic${++serial}`, fresh());
    if (kind === 'rule') next.splice(place(), 0, RULE);
    if (kind === 'echo' && echo) next.splice(next.indexOf(homes.get(echo)) + 1, 0, echo);
    if (kind === 'reword' && target >= 0) next[target] = `- ${next[target].split(' ')[1]} v${++serial}`;
    if (kind === 'remove' && target >= 0) next.splice(target, 1);
    if (kind === 'move' && target >= 0) next.splice(place() - 1, 0, ...next.splice(target, 1));
    if (kind === 'shuffle')
      next.splice(
        1,
        Infinity,
        ...next
          .slice(1)
          .filter(() => random() < 0.6)
          .toReversed(),
        fresh(),
      );
    if (['move', 'shuffle', 'echo', 'rule'].includes(kind)) note(who, 'reordered');
    for (const line of next.filter((each) => !lines.includes(each))) {
      note(who, 'added', line);
      if (isFact(line)) facts.add(line);
      homes.set(line, headingOver(next, line));
    }
    for (const line of lines.filter((each) => !next.includes(each))) note(who, 'removed', line);
    log(who, kind, next);
    return textOf(next, who === 'docs' ? '\r\n' : '\n');
  }

  function inFleet(action) {
    const before = fleet();
    action();
    for (const line of fleet()) if (!before.includes(line)) note('approved', line);
    for (const line of before) if (!fleet().includes(line)) note('withdrawn', line);
  }

  function decide(name, change) {
    const action = random() < 0.5 ? 'accept' : 'reject';
    inFleet(() => model.decide(action, [change]));
    for (const line of change.added) note(name, `${action}ed adding`, line);
    for (const line of change.removed) note(name, `${action}ed removing`, line);
    if (change.held) for (const line of change.added) homes.delete(line);
    model.history.at(-1).change = change;
    log(name, action, change.held ? 'held' : '', change.removed, change.added, fleet());
  }

  function checkAlways() {
    for (const lines of [fleet(), ...AGENTS.map(disk)]) {
      for (const line of lines.filter(isFact)) {
        const copies = lines.filter((each) => each === line).length;
        const writings = ['steward', ...AGENTS].reduce((sum, who) => sum + times(who, 'added', line).length, 0);
        check(copies <= (edits.includes('move') ? Math.max(1, writings) : 1), `doubled: ${line}`);
        if (copies > 1) note('repeated', line);
      }
    }
    for (const line of fleet().filter((each) => isFact(each) && !start.includes(each))) {
      check(
        last('steward', 'added', line) || AGENTS.some((name) => last(name, 'accepted adding', line)),
        `approved unseen: ${line}`,
      );
    }
    for (const name of AGENTS) {
      for (const line of disk(name).filter(isFact))
        check(last(name, 'added', line) || last('approved', line), `leaked: ${name} ${line}`);
      for (const { kind, added, removed, held } of model.inbox(name)) {
        if (kind === 'move')
          check(
            last(name, 'reordered') || added.some((line) => last(name, 'added', line)),
            `phantom move: ${name} ${added.join()}`,
          );
        if (kind === 'move') continue;
        // Moving one of two equal lines to another section can only show as a removal and an addition.
        const isTelling = (line) => isFact(line) && !(last('repeated', line) && last(name, 'reordered'));
        for (const line of added.filter(isTelling))
          check(last(name, 'added', line), `phantom addition: ${name} ${line}`);
        for (const line of held ? [] : removed.filter(isTelling))
          check(last(name, 'removed', line), `phantom removal: ${name} ${line}`);
      }
    }
  }

  function checkSettled(name) {
    const lines = disk(name);
    const held = model.inbox(name).flatMap((change) => (change.held ? change.added : []));
    for (const line of facts) {
      const [added, removed, approved] = [
        last(name, 'added', line),
        last(name, 'removed', line),
        fleet().includes(line),
      ];
      const mayGo = removed > added || last(name, 'rejected adding', line) || last('withdrawn', line);
      if (added && !mayGo) check(lines.includes(line) || held.includes(line), `lost: ${name} ${line}`);
      if (approved && !removed) check(lines.includes(line), `never arrived: ${name} ${line}`);
      if (approved || !lines.includes(line)) continue;
      check(added, `withdrawn but still there: ${name} ${line}`);
      // A verdict is on a line as the steward saw it. One that was written again, or moved, is asked about again.
      if (times(name, 'added', line).length > 1 || edits.includes('move') || last('undone', line)) continue;
      check(!last(name, 'rejected adding', line), `rejected but still there: ${name} ${line}`);
      check(!last(name, 'accepted adding', line), `accepted, deleted, but still there: ${name} ${line}`);
    }
    for (const line of keepsSections ? lines.filter((each) => isFact(each) && lines.includes(homes.get(each))) : []) {
      check(headingOver(lines, line) === homes.get(line), `changed section: ${name} ${line}`);
    }
  }

  const actions = {
    write: (name) => model.write({ [PATH]: edit(name, disk(name)) }, name),
    curate: () => inFleet(() => model.curate({ [SOURCE]: edit('steward', fleet()) })),
    sync: (name) => model.sync(name, { push: random() < 0.8, obey: random() < 0.3 }),
    pull: () => model.pull(),
    deploy: () => model.deploy(),
    decide(name) {
      const change = pick(model.inbox(name).filter(({ added }) => !keepsSections || !added.some(isHeading)));
      if (change) decide(name, change);
    },
    undo() {
      const { change } = model.history.at(-1) ?? {};
      if (!change || change.held || change.removed.length > 0 || random() < 0.6) return;
      inFleet(() => model.undo());
      // What an undo brings back is a second writing of its line, should the first have moved to another section.
      for (const line of change.added) for (const event of [['undone'], [change.agent, 'added']]) note(...event, line);
    },
  };
  for (let step = 0; step < STEPS; step++) {
    const [action, name] = [
      pick(['write', 'write', 'write', 'curate', 'sync', 'sync', 'pull', 'decide', 'decide', 'deploy', 'undo']),
      pick(AGENTS),
    ];
    actions[action](name);
    if (['sync', 'pull', 'deploy', 'undo'].includes(action)) log(action, name, action === 'sync' ? disk(name) : '');
    checkAlways();
  }

  model.settle({ obey: true });
  log('settled', fleet(), ...AGENTS.map(disk));
  checkAlways();
  AGENTS.forEach(checkSettled);
  const bytes = () => JSON.stringify(AGENTS.map((name) => model.read(PATH, name)));
  const before = bytes();
  model.settle({ obey: true });
  check(bytes() === before, 'a second round changed a file');

  for (const name of AGENTS) {
    for (let left = 200, change; (change = pick(model.inbox(name))); decide(name, change))
      check(left--, 'the inbox never empties');
  }
  model.settle({ obey: true });
  log('end', fleet(), ...AGENTS.map(disk));
  for (const name of AGENTS) check(String(disk(name)) === String(fleet()), `did not converge: ${name}`);
}
