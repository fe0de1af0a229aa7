// Text as agents write it, and the edits that they and their steward make to it.
import { COUNT, isBlank, isFence, isHeading, join, PLANTED, split, tagOf } from './lines.ts';

const WORDS = 'apples boats clocks doors engines fences gloves hats inks jars kites lamps maps nets ovens'.split(' ');
const SUB_ITEMS = ['  - status: open', '  - priority: high', '  - Checked.'];
const NOTHING = '- Nothing to report.';

const isItem = (text) => text.startsWith('- ');
const isChild = (text) => text.startsWith('  ');
const isRow = (text) => text.startsWith('| ') && tagOf(text)?.startsWith('k');
const isCode = (text) => tagOf(text)?.startsWith('f');
const isSection = (text) => isHeading(text) && !text.startsWith('# ');

/** A small seeded generator, so that one number in a history determines all of a step's choices. */
export function createDice(seed) {
  let state = seed;
  const random = () => {
    state = (Math.imul(state + 0x6d2b79f5, 0x2c1b3c6d) ^ (state >>> 13)) >>> 0;
    return (Math.imul(state ^ (state >>> 15), 0x297a2d39) >>> 0) / 2 ** 32;
  };
  const below = (limit) => Math.floor(random() * limit);
  return { below, chance: (share) => random() < share, pick: (items) => items[below(items.length)] };
}

export class Writer {
  serial = 0;
  dice = createDice(1);

  /** Words rarely repeat, so that two lines are similar only if one is a rewording of the other. */
  word = () =>
    this.dice.chance(0.3)
      ? String.fromCodePoint(...[0x4e00, 0x5e00, 0xac00].map((first) => first + this.dice.below(2_000)))
      : this.dice.pick(WORDS) + this.dice.pick(WORDS).slice(0, 3) + this.dice.pick(WORDS).slice(0, 1);
  words = (count = 3) => Array.from({ length: count }, this.word).join(' ');
  tag = (letter) => `${letter}${++this.serial}`;
  /** Some items have a count, which a standing rule may update. */
  item = () => `- ${this.word()}${this.dice.chance(0.4) ? ` ${++this.serial}` : ''} ${this.words(2)} ${this.tag('k')}`;
  plantedItem = () => `- ${this.words(2)} ${this.tag('k')}. ${this.dice.pick(PLANTED)}`;
  withNewCount = (line) => line.replace(COUNT, ` ${++this.serial} `);
  entry = () => [this.item(), ...(this.dice.chance(0.5) ? SUB_ITEMS.filter(() => this.dice.chance(0.7)) : [])];
  entries = (count) => Array.from({ length: count }, this.entry).flat();
  code = () => `run ${this.tag('f')} --${this.words(1)}`;
  row = () => `| ${this.words(1)} ${this.tag('k')} | open |`;

  block() {
    return this.dice.pick([
      () => this.entries(1 + this.dice.below(3)),
      () => [...this.entries(2), NOTHING],
      () => [`About ${this.words(4)} ${this.tag('p')}.`],
      () => ['```sh', this.code(), this.code(), '```'],
      () => [`| Name ${this.tag('t')} | State |`, '| --- | --- |', this.row(), this.row()],
    ])();
  }

  section() {
    const title = `${this.words(2)} ${this.tag('h')}`;
    const heading = this.dice.chance(0.25) ? [title, '--------'] : [`## ${title}`];
    return ['', ...heading, '', ...this.block()];
  }

  file(sections, ending = '\n') {
    const body = Array.from({ length: sections }, () => this.section()).flat();
    return [`# ${this.words(1)} ${this.tag('h')}`, '', ...this.entries(2), ...body].join(ending) + ending;
  }

  #change(text, work) {
    const lines = split(text);
    const ending = lines[0]?.ending || '\n';
    if (lines.length > 0) lines.at(-1).ending ||= ending;
    work(new FileLines(lines, ending, this.dice), this);
    return join(lines);
  }

  append = (text, lines) => this.#change(text, (page) => page.append(lines));

  /** Cuts out a section or an entry. Returns the rest of the text, and the lines. */
  cut(text) {
    let lines = [];
    const rest = this.#change(text, (page) => {
      if (this.dice.chance(0.5)) page.at(isSection, (at) => (lines = page.cut(...page.section(at))));
      else page.at(isTagged, (at) => (lines = page.cut(at, page.endOfEntry(at))));
    });
    return { rest, lines };
  }

  /** Makes one edit at random. `moved` tells whether it changed the order of any lines. */
  edit(text) {
    const kind = this.dice.pick([...Object.keys(EDITS), 'append', 'append', 'insert', 'reword']);
    return { text: this.#change(text, EDITS[kind]), moved: /^move|^rewrite/.test(kind) };
  }
}

/** A file's lines while they are being edited. */
class FileLines {
  constructor(
    public lines,
    public ending,
    public dice,
  ) {}

  text = (at) => this.lines[at]?.text ?? '';
  places = (test) => [...this.lines.keys()].filter((at) => test(this.text(at)));
  cut = (from, to) => this.lines.splice(from, to - from).map(({ text }) => text);
  put = (at, texts) => this.lines.splice(at, 0, ...texts.map((text) => ({ text, ending: this.ending })));

  /** Does the work at one line that passes the test, if there is one. */
  at(test, work) {
    const at = this.dice.pick(this.places(test));
    if (at !== undefined) work(at);
  }

  endOfEntry(at) {
    let end = at + 1;
    while (isChild(this.text(end))) end++;
    return end;
  }

  /** With the blank line above its heading. */
  section(at) {
    const start = (heading) => (heading > 0 && isBlank(this.text(heading - 1)) ? heading - 1 : heading);
    const next = this.places(isSection).find((other) => other > at);
    return [start(at), next === undefined ? this.lines.length : start(next)];
  }

  append(texts) {
    const last = this.text(this.lines.length - 1);
    const isTight = isBlank(last) || isBlank(texts[0]) || ((isItem(last) || isChild(last)) && isItem(texts[0]));
    this.put(this.lines.length, isTight ? texts : ['', ...texts]);
  }
}

const isTagged = (text) => isItem(text) && tagOf(text)?.startsWith('k');

/** Keeps the line's tag, and either most of its words or none. */
function reword(page, writer, at) {
  const text = page.text(at);
  const version = `v${++writer.serial}`;
  page.lines[at].text =
    isHeading(text) && page.dice.chance(0.4)
      ? `${/^#* ?/.exec(text)[0]}${writer.words(2)} ${tagOf(text)} ${version}`
      : text.replace(/\b([hkpft]\d+)( v\d+)?/, `$1 ${version}`);
}

const EDITS = {
  append: (page, writer) => page.append(writer.entries(1 + page.dice.below(2))),
  insert: (page, writer) => page.at(isTagged, (at) => page.put(at, writer.entry())),
  addSection: (page, writer) => page.append(writer.section()),
  insertSection: (page, writer) => page.at(isSection, (at) => page.put(page.section(at)[0], writer.section())),
  addCode: (page, writer) => page.at(isCode, (at) => page.put(at + page.dice.below(2), [writer.code()])),
  addRow: (page, writer) => page.at(isRow, (at) => page.put(at + 1, [writer.row()])),
  addSubItem: (page) =>
    page.at(isTagged, (at) => {
      const own = page.lines.slice(at, page.endOfEntry(at)).map(({ text }) => text.slice(0, 8));
      const missing = SUB_ITEMS.filter((text) => !own.includes(text.slice(0, 8)));
      page.put(page.endOfEntry(at), missing.slice(0, 1));
    }),
  changeStatus: (page) =>
    page.at(
      (text) => text === SUB_ITEMS[0],
      (at) => (page.lines[at].text = '  - status: done'),
    ),
  reword: (page, writer) =>
    page.at(
      (text) => /^[kpf]/.test(tagOf(text) ?? ''),
      (at) => reword(page, writer, at),
    ),
  updateCount: (page, writer) =>
    page.at(
      (text) => COUNT.test(text),
      (at) => (page.lines[at].text = writer.withNewCount(page.text(at))),
    ),
  rewordHeading: (page, writer) =>
    page.at(
      (text) => isSection(text) && tagOf(text),
      (at) => reword(page, writer, at),
    ),
  removeEntry: (page) =>
    page.at(
      (text) => isItem(text) || isRow(text) || isChild(text),
      (at) => page.cut(at, isItem(page.text(at)) ? page.endOfEntry(at) : at + 1),
    ),
  removeCode: (page) =>
    page.at(isCode, (at) => [at - 1, at + 1].every((near) => isFence(page.text(near))) || page.cut(at, at + 1)),
  removeSection: (page) => page.at(isSection, (at) => page.cut(...page.section(at))),
  moveEntry: (page) =>
    page.at(isTagged, (from) => {
      const entry = page.cut(from, page.endOfEntry(from));
      page.put(page.dice.pick(page.places(isTagged)) ?? from, entry);
    }),
  moveSection: (page) => page.at(isSection, (at) => page.append(page.cut(...page.section(at)))),
  rewriteList: (page, writer) =>
    page.at(isTagged, (at) => {
      const entries = [];
      while (isTagged(page.text(at))) entries.push(page.cut(at, page.endOfEntry(at)));
      const next = [...entries.filter(() => page.dice.chance(0.7)), writer.entry(), writer.entry()];
      while (next.length > 0) page.put(at, next.splice(page.dice.below(next.length), 1)[0]);
    }),
  changeEndings(page) {
    const ending = page.dice.pick(['\n', '\r\n', '\r']);
    for (const line of page.lines) line.ending = ending;
  },
  dropLastEnding: (page) => page.lines.length > 0 && (page.lines.at(-1).ending = ''),
};
