// Who really did what to one file, kept apart from the product, and the promises checked against that.
import { AGENTS } from './scenarios.ts';

const RULE = '---';
export const isHeading = (line) => line.startsWith('#');
const isFact = (line) => line.startsWith('- ');
const linesOf = (text = '') => text.replace('\ufeff', '').split(/\r?\n/).filter(Boolean);
const headingOver = (lines, line) => lines.slice(0, lines.indexOf(line)).findLast(isHeading);

/** One agent saves with CRLF and a BOM, and the other with no final newline. */
export function textOf(lines, who = 'steward') {
  const ending = who === 'docs' ? '\r\n' : '\n';
  const text = lines.map((line, at) => (at > 0 && !isFact(line) ? ending : '') + line + ending).join('');
  return { docs: `\ufeff${text}`, ops: text.trimEnd() }[who] ?? text;
}

export const START = ['## one', '- fact1', '- fact2', '- fact3', '## two', '- fact4', '- fact5'];

export function check(holds, fault) {
  if (!holds) throw new Error(fault);
}

export class FileRecord {
  clock = 0;
  serial = 5;
  events = new Map();
  homes = new Map();
  facts = new Set(START.filter(isFact));

  constructor(
    public file,
    public scenario,
    public fleetOf,
  ) {
    for (const line of START) this.note('approved', line);
  }

  fleet = () => linesOf(this.fleetOf.approved(this.file.source));
  disk = (name) => linesOf(this.fleetOf.read(this.file.path, name));
  times = (...words) => this.events.get(words.join('|')) ?? [];
  last = (...words) => this.times(...words).at(-1) ?? 0;
  note = (...words) => this.events.set(words.join('|'), [...this.times(...words), ++this.clock]);

  /** The file's text after one random edit. */
  edit(who, { random, pick }) {
    const lines = who === 'steward' ? this.fleet() : this.disk(who);
    const next = [...lines];
    const target = next.indexOf(pick(next.filter(isFact)));
    const place = () => 1 + Math.floor(random() * next.length);
    const fresh = () => `- fact${++this.serial}`;
    const kind = pick(this.scenario.edits);
    const echo = pick([...this.facts].filter((line) => !next.includes(line) && next.includes(this.homes.get(line))));
    if (kind === 'append') next.push(fresh());
    if (kind === 'insert') next.splice(place(), 0, fresh());
    if (kind === 'section') next.push(`## topic${++this.serial}`, fresh());
    if (kind === 'rule') next.splice(place(), 0, RULE);
    if (kind === 'echo' && echo) next.splice(next.indexOf(this.homes.get(echo)) + 1, 0, echo);
    if (kind === 'reword' && target >= 0) next[target] = `- ${next[target].split(' ')[1]} v${++this.serial}`;
    if (kind === 'remove' && target >= 0) next.splice(target, 1);
    if (kind === 'move' && target >= 0) next.splice(place() - 1, 0, ...next.splice(target, 1));
    if (kind === 'wipe') next.splice(0, Infinity, fresh());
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
    if (['move', 'shuffle', 'echo', 'rule'].includes(kind)) this.note(who, 'reordered');
    for (const line of next.filter((each) => !lines.includes(each))) {
      this.note(who, 'added', line);
      if (isFact(line)) this.facts.add(line);
      this.homes.set(line, headingOver(next, line));
    }
    for (const line of lines.filter((each) => !next.includes(each))) this.note(who, 'removed', line);
    return textOf(next, who);
  }

  /** Notes what something did to the approved text. */
  async watching(action) {
    const before = this.fleet();
    await action();
    const after = this.fleet();
    for (const line of after) if (!before.includes(line)) this.note('approved', line);
    for (const line of before) if (!after.includes(line)) this.note('withdrawn', line);
  }

  decided(action, { agent, added, removed, held }) {
    for (const line of added) this.note(agent, action === 'reject' ? 'rejected adding' : 'accepted adding', line);
    for (const line of removed) this.note(agent, action === 'accept' ? 'accepted removing' : 'rejected removing', line);
    if (held || action === 'both') for (const line of [...added, ...removed]) this.homes.delete(line);
  }

  /** What an undo brings back is a second writing of its line, should the first have moved to another section. */
  undone({ agent, kind, added, removed }) {
    if (kind === 'move') return;
    for (const line of added) for (const event of [['undone'], [agent, 'added']]) this.note(...event, line);
    for (const line of removed) for (const event of [['undone'], ['steward', 'added']]) this.note(...event, line);
  }

  checkFiles() {
    const { last, times, file, scenario } = this;
    const fleet = this.fleet();
    for (const lines of [fleet, ...AGENTS.map(this.disk)]) {
      for (const line of lines.filter((each, at) => isFact(each) && lines.indexOf(each) !== at)) {
        const writings = ['steward', ...AGENTS].reduce((sum, who) => sum + times(who, 'added', line).length, 0);
        check(
          scenario.edits.includes('move') && lines.filter((each) => each === line).length <= writings,
          `doubled: ${line}`,
        );
        this.note('repeated', line);
      }
    }
    for (const line of fleet.filter((each) => isFact(each) && !START.includes(each))) {
      const isLogged = file.log && last('ops', 'added', line);
      check(
        isLogged || last('steward', 'added', line) || AGENTS.some((name) => last(name, 'accepted adding', line)),
        `approved unseen: ${line}`,
      );
    }
    for (const name of AGENTS) {
      for (const line of this.disk(name).filter(isFact))
        check(
          file.agents.includes(name) && (last(name, 'added', line) || last('approved', line)),
          `spread unreviewed: ${name} ${line}`,
        );
    }
  }

  checkInbox(changes) {
    const { last } = this;
    for (const { agent, kind, added, removed, held } of changes) {
      if (kind === 'move') {
        check(
          last(agent, 'reordered') || added.some((line) => last(agent, 'added', line)),
          `phantom move: ${agent} ${added.join()}`,
        );
        continue;
      }
      // Moving one of two equal lines to another section can only show as a removal and an addition.
      const isTelling = (line) => isFact(line) && !(last('repeated', line) && last(agent, 'reordered'));
      for (const line of added.filter(isTelling))
        check(last(agent, 'added', line), `phantom addition: ${agent} ${line}`);
      // A held change shows the steward's wording as what it would replace.
      for (const line of held ? [] : removed.filter(isTelling))
        check(last(agent, 'removed', line), `phantom removal: ${agent} ${line}`);
    }
  }

  checkSettled(name, changes) {
    const { last, times, homes, scenario } = this;
    const [lines, fleet] = [this.disk(name), this.fleet()];
    const held = changes.flatMap((change) => (change.agent === name && change.held ? change.added : []));
    for (const line of this.facts) {
      const [added, removed, approved] = [last(name, 'added', line), last(name, 'removed', line), fleet.includes(line)];
      const mayGo = removed > added || last(name, 'rejected adding', line) || last('withdrawn', line);
      if (added && !mayGo) check(lines.includes(line) || held.includes(line), `lost: ${name} ${line}`);
      if (approved && !removed) check(lines.includes(line), `never arrived: ${name} ${line}`);
      if (approved || !lines.includes(line)) continue;
      check(added && !this.file.locked, `not approved, yet still there: ${name} ${line}`);
      // A verdict is on a line as the steward saw it. One that was written again, or moved, is asked about again.
      if (times(name, 'added', line).length > 1 || scenario.edits.includes('move') || last('undone', line)) continue;
      check(!last(name, 'rejected adding', line), `rejected but still there: ${name} ${line}`);
      check(!last(name, 'accepted adding', line), `accepted, deleted, but still there: ${name} ${line}`);
    }
    for (const line of scenario.keepsSections
      ? lines.filter((each) => isFact(each) && lines.includes(homes.get(each)))
      : [])
      check(headingOver(lines, line) === homes.get(line), `changed section: ${name} ${line}`);
  }
}
