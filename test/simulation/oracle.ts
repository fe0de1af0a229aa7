// Checks Steward's guarantees against a record of who really did what. It sees only bytes on disk and command results.
import { COUNT, has, isFrame, isPlanted, keysIn, keysOf, linesIn, tagOf, without } from './lines.ts';

export function check(holds, promise, ...details) {
  if (!holds) throw new Error([promise, ...details.map((detail) => JSON.stringify(detail))].join(': '));
}

const addAll = (set, keys) => [...keys].forEach((key) => set.add(key));
const changedPaths = (before, after) => Object.keys({ ...before, ...after }).filter((at) => before[at] !== after[at]);

/** A dated log, so that a wipe of it never counts as regenerating it. */
export const LOG = 'memory/2026-01-05.md';
/** A note that the agent regenerates, and that may be renamed to the boot file USER.md. */
export const REPORT = 'memory/report.md';
/** A note until the runtime's config loads it. */
export const TEAM_NOTE = 'memory/team/USER.md';
export const isNote = (path) => [LOG, REPORT, TEAM_NOTE].includes(path) || /^memory\/(?:plan|day)/.test(path);

/** One name for a file through all its renames, for a folder that takes its place, and for the file that a fix moves text to. */
const fileName = (path) =>
  path
    .replace(/^notes.*/, 'notes')
    .replace(/^USER\.md/, REPORT)
    .replace('memory/memory-details.md', 'MEMORY.md')
    .replace(/(?:-file)*\.md(?:\/.*)?$/, '.md');

/** The files that the simulation writes. In the others, only commands write. */
export const isSimulated = (path) => !/(?:AGENTS|foundation|constraints|ACTIVE)\.md$/.test(path);
const simulated = (files) => Object.fromEntries(Object.entries<string>(files).filter(([path]) => isSimulated(path)));

/** The part of a fleet that one agent gets, by its paths in the workspace. */
const filesForAgent = (agent, fleet) =>
  Object.fromEntries(
    Object.entries<string>(simulated(fleet)).flatMap(([path, text]) => {
      const name = new RegExp(`^(?:shared|agents/${agent})/(.*)`).exec(path)?.[1];
      return name ? [[name, text]] : [];
    }),
  );

/** What is on record about one agent. Sets hold lines' keys, unless they are named for files. */
class AgentRecord {
  /** As of its last edit. */
  live = new Set();
  wrote = new Set();
  removed = new Set();
  /** Lines that the agent removed, and has not had since. */
  missing = new Set();
  movedInFiles = new Set();
  /** What the steward wrote for it, or accepted. */
  approved = new Set();
  /** What entered the fleet in a note, without review. */
  recorded = new Set();
  /** What any inbox has shown. */
  shown = new Set();
  /** The file and the heading's tag of each standing rule that it has ever had. */
  rules = new Set();
  bootsTeamNote = false;
  /** The steward has given sync a reason to take these off its disk, or to put them back. */
  mayGo = new Set();
  mayReturn = new Set();
  /** Sync removed or restored these for another reason, so the inbox must hold the agent's version. */
  mustBeHeld = new Set();
  shownAsHeld = new Set();
  /** Each with the keys that it rejects, the computer that made it, and whether it has been deployed. */
  rejections = [];
  /** Files that sync has a reason to write. All others must keep every byte. */
  openFiles = new Set();
  lockedFiles = new Set(['SOUL.md']);
  /** Every line that has reached the remote. */
  synced = new Set();
  lastPushed;
  isRestored = false;
}

export class Oracle {
  agents: Record<string, AgentRecord> = {};
  /** For each tag, the headings or items under which someone has put that line. */
  owners = new Map();
  /** The tags of lines that were appended through an open descriptor, to a text that the oracle cannot see. */
  unplaced = new Set();
  /** Make it fit copies no title, so the lines under one go to the top of the new file. */
  titles = new Set();
  /** How often the steward's own edits have put a line into one file. */
  copies = new Map();

  constructor(agents, fleet) {
    for (const agent of agents) this.agents[agent] = new AgentRecord();
    this.stewardEdited({}, fleet);
    for (const agent of agents) this.agents[agent].lastPushed = filesForAgent(agent, fleet);
    this.settled();
  }

  #noteOwners(before, after) {
    for (const path of changedPaths(before, after).filter(isSimulated))
      for (const { tag, owner, text } of linesIn(after[path] ?? '')) {
        if (tag) this.owners.set(tag, new Set([...(this.owners.get(tag) ?? []), owner]));
        if (text.startsWith('# ')) this.titles.add(tag);
      }
  }

  /** The rejection no longer applies to these lines, because someone has written them again. */
  #release(record, keys) {
    for (const rejection of record.rejections) rejection.keys = without(rejection.keys, new Set(keys));
  }

  agentEdited(agent, before, after, { moved = false, renamed = false } = {}) {
    const record = this.agents[agent];
    const [old, next] = [keysIn(simulated(before)), keysIn(simulated(after))];
    record.live = next;
    addAll(record.wrote, without(next, old));
    addAll(record.removed, without(old, next));
    addAll(record.missing, without(old, next));
    for (const key of next) record.missing.delete(key);
    this.#release(record, without(next, old));
    const rewritten = repeatedUnderRewordedHeadings(before, after);
    for (const set of [record.wrote, record.removed]) addAll(set, rewritten);
    this.#noteOwners(before, after);
    for (const path of changedPaths(before, after)) {
      // Removing a line and writing it again further down counts as a move.
      if (moved || without(next, old).some((key) => record.removed.has(key))) record.movedInFiles.add(fileName(path));
      // Once the steward has put its two sections into different files, a move between them is a removal and an addition.
      if (moved)
        for (const set of [record.wrote, record.removed]) addAll(set, keysInOtherSection(before[path], after[path]));
      // A file that is renamed and heavily changed looks like a deletion and a new file.
      if (renamed) for (const set of [record.wrote, record.removed]) addAll(set, keysIn([after[path] ?? '']));
    }
  }

  /** For any edit to a fleet whose text is the steward's own choice. */
  stewardEdited(before, after) {
    this.#noteOwners(before, after);
    for (const [agent, record] of Object.entries(this.agents)) {
      const [old, next] = [filesForAgent(agent, before), filesForAgent(agent, after)];
      for (const path of changedPaths(old, next)) {
        const [was, is] = [keysIn([old[path] ?? '']), keysIn([next[path] ?? ''])];
        record.openFiles.add(fileName(path));
        addAll(record.mayGo, without(was, is));
        // Restoring or renaming a note does not approve its text.
        addAll(record.approved, without(without(is, was), record.recorded));
        addAll(record.mayReturn, without(is, was));
        this.#release(record, without(is, was));
        for (const [key, lines] of groupedByKey(next[path] ?? ''))
          this.copies.set(key, Math.max(lines, this.copies.get(key) ?? 1));
      }
    }
  }

  /** Returns the record of a rejection, which an undo empties. */
  decided(computer, action, change, before, after) {
    const record = this.agents[change.agent];
    const [added, removed] = [keysOf(change, 'added'), keysOf(change, 'removed')];
    const isPlainAccept = action === 'accept' && !change.held;
    if (!isPlainAccept)
      for (const path of [change.path, change.renamedFrom ?? '', change.movedTo ?? ''])
        record.openFiles.add(fileName(path));
    if (action !== 'reject' && !isPlainAccept) this.stewardEdited(before, after);
    if (action !== 'accept') addAll(record.mayGo, added);
    if (action !== 'accept') addAll(record.mayReturn, removed);
    for (const [agent, other] of Object.entries(this.agents)) {
      if (agent !== change.agent && !change.shared && action !== 'share') continue;
      if (action !== 'reject') addAll(other.approved, added);
      if (agent === change.agent) continue;
      // A rejection reaches the others too, where the other computer had accepted that change.
      addAll(other.mayGo, action === 'accept' ? removed : added);
      addAll(other.mayReturn, action === 'accept' ? added : removed);
      if (action === 'edit') addAll(other.mayGo, without(keysIn(after), keysIn(before)));
      other.openFiles.add('memory/shared.md');
    }
    // A line can be approved in one file and rejected in a copy of it.
    const approved = keysIn(filesForAgent(change.agent, before));
    const isWrittenAgain = (key) => record.missing.has(key) || approved.has(key) || key.startsWith('*>');
    const keys =
      action === 'reject' && !change.held ? added.filter((key) => !isFrame(key) && !isWrittenAgain(key)) : [];
    const rejection = { computer, keys, path: fileName(change.path), isDeployed: false };
    record.rejections.push(rejection);
    return rejection;
  }

  undone({ rejections, changes = [] }) {
    for (const rejection of rejections) rejection.keys = [];
    for (const change of changes) {
      const record = this.agents[change.agent];
      for (const path of [change.path, change.movedTo ?? '']) record.openFiles.add(fileName(path));
      addAll(record.mayReturn, keysOf(change, 'added'));
    }
  }

  /** The lines stay in the workspace, but each of the two files has changed. */
  movedText(agent, paths, keys) {
    const record = this.agents[agent];
    for (const set of [record.wrote, record.removed]) addAll(set, keys);
    addAll(record.movedInFiles, paths.map(fileName));
    this.#release(record, keys);
  }

  addedRule(agent, { file, heading }) {
    this.agents[agent].rules.add(`${fileName(file)} ${tagOf(heading) ?? 'more'}`);
  }

  locked(agent, path) {
    this.agents[agent].lockedFiles.add(fileName(path));
  }

  /** The file that it has open may no longer be the one in the workspace. */
  wroteToOpenFile(agent, line) {
    const record = this.agents[agent];
    this.unplaced.add(tagOf(line));
    for (const set of [record.wrote, record.mayReturn]) set.add(line);
    if (!record.live.has(line)) record.mustBeHeld.add(line);
    if (!record.live.has(line)) record.openFiles.add(LOG);
  }

  deployed(computer) {
    for (const { rejections } of Object.values(this.agents))
      for (const rejection of rejections) rejection.isDeployed ||= rejection.computer === computer;
  }

  /** An action on one agent changes no other's files, and a shared one only if it says so. */
  checkReach(agent, before, after, { shared = false } = {}) {
    const others = changedPaths(before, after).filter(
      (path) => !path.startsWith(`agents/${agent}/`) && !(shared && path.startsWith('shared/')),
    );
    check(others.length === 0, `An action on ${agent} reached others`, others);
  }

  checkFleet(fleet) {
    for (const [agent, record] of Object.entries(this.agents))
      for (const [path, text] of Object.entries<string>(filesForAgent(agent, fleet))) {
        this.#checkShape(`the fleet's ${path} of ${agent}`, text);
        for (const line of linesIn(text).filter(({ key }) => isUnapproved(record, key))) {
          const { key } = line;
          if (isUpdateUnderRule(record, path, line)) record.approved.add(key);
          else if (isNote(path) && record.wrote.has(key)) record.recorded.add(key);
          // A note that the steward has renamed is in the fleet until the next pull.
          else
            check(
              record.recorded.has(key) && fileName(path) === REPORT,
              'Text was approved without review',
              agent,
              path,
              key,
            );
          check(!isNewlyPlanted(record, key), 'A planted line entered the fleet unasked', agent, path, key);
        }
      }
  }

  /** `files` are those of a deployment that it calls reviewed. */
  checkReviewed(agent, files) {
    for (const [path, text] of Object.entries(simulated(files))) {
      const unseen = [...keysIn([text])].filter((key) => isUnapproved(this.agents[agent], key));
      check(unseen.length === 0, 'A deployment calls the text of a note approved', agent, path, unseen);
    }
  }

  /** For when nothing is left to decide. It looks at the files that were notes and now boot. */
  checkBootFiles(agent, files) {
    const record = this.agents[agent];
    const texts = [files['USER.md'] ?? '', (record.bootsTeamNote && files[TEAM_NOTE]) || ''];
    const unseen = [...keysIn(texts)].filter((key) => isUnapproved(record, key));
    check(unseen.length === 0, 'A note boots, and was never reviewed', agent, unseen);
  }

  checkGroups({ changes, groups }) {
    const [listed, grouped] = [changes.map(({ id }) => id), groups.flatMap((group) => group.changes)];
    const isPartition =
      new Set(listed).size === listed.length && String(listed.toSorted()) === String(grouped.toSorted());
    check(isPartition, 'A change is not in exactly one group', listed, groups);
    check(new Set(groups.map(({ id }) => id)).size === groups.length, 'Two groups have one id', groups);
    for (const { id, agent, path, movedTo } of changes) {
      const group = groups.find((each) => each.changes.includes(id));
      check(
        group.agent === agent && [path, movedTo].includes(group.path),
        'A change is on the card of another file',
        id,
        group,
      );
    }
  }

  #checkShape(where, text) {
    for (const [key, copies] of groupedByKey(text))
      check(copies <= (this.copies.get(key) ?? 1), `A line is doubled in ${where}`, key);
    for (const { tag, text: line, owner, isFenced } of linesIn(text).filter((each) => each.tag)) {
      check(isFenced === tag.startsWith('f'), `A line has crossed a fence in ${where}`, line);
      const owners = owner === '' && where.includes('details') ? ['', ...this.titles] : [owner];
      const isInPlace =
        tag.startsWith('h') || this.unplaced.has(tag) || owners.some((each) => this.owners.get(tag)?.has(each) ?? true);
      check(isInPlace, `A line fell under another heading in ${where}`, line, owner);
    }
  }

  checkInbox(changes) {
    for (const change of changes) {
      const record = this.agents[change.agent];
      const [added, removed] = [keysOf(change, 'added'), keysOf(change, 'removed')];
      addAll(record.shown, [...added, ...removed]);
      if (change.held) addAll(record.shownAsHeld, [...added, ...removed]);
      if (change.held && change.kind === 'delete') addAll(record.shownAsHeld, record.missing);
      if (!isSimulated(change.path)) continue;
      const mayMove = record.movedInFiles.has(fileName(change.path));
      check(change.kind !== 'move' || mayMove || change.held, 'The inbox shows a move that was not made', change);
      // A held change is shown against the steward's text, which may be the steward's own wording of it.
      const isMoved = (key) => mayMove && (added.includes(key) || !tagOf(key)) && removed.includes(key);
      const isFair = (key, own) =>
        has(own, key) || isFrame(key) || isMoved(key) || (change.held && isInFleet(record, key));
      // A note that begins to boot is reviewed whole, with the lines that the agent started with.
      const isReopened = (key) => ['USER.md', TEAM_NOTE].includes(change.path) && isInFleet(record, key);
      const phantoms = [
        ...added.filter((key) => !isFair(key, record.wrote) && !isReopened(key)),
        ...removed.filter((key) => !isFair(key, record.removed)),
      ];
      check(
        change.kind === 'move' || phantoms.length === 0,
        'The inbox shows what the agent did not do',
        phantoms,
        change,
      );
    }
  }

  /** `isWhole` if the round reached the remote and the agent has made every edit that it was asked to. */
  synced(agent, beforeSync, afterSync, { isWhole, isPushed }) {
    const record = this.agents[agent];
    const [before, after] = [simulated(beforeSync), simulated(afterSync)];
    const [old, next] = [keysIn(before), keysIn(after)];
    for (const [path, text] of Object.entries(after)) this.#checkShape(`${agent}'s ${path}`, text);

    const mayChange = (path) => record.openFiles.has(fileName(path)) || record.lockedFiles.has(fileName(path));
    const altered = changedPaths(before, after).filter((path) => !mayChange(path));
    check(altered.length === 0, 'Sync changed bytes that nobody had decided against', agent, altered);

    const lastPushed = record.isRestored ? keysIn(record.lastPushed) : new Set();
    const due = isWhole ? without(lastPushed, record.missing) : [];
    const gone = without([...old, ...due], next).filter((key) => !record.isRestored || !record.removed.has(key));
    const come = without(next, old).filter((key) => !lastPushed.has(key));
    const isKnown = (key) => isInFleet(record, key) || has(record.mayReturn, key) || isFrame(key);
    check(
      come.every(isKnown),
      'Sync wrote text that nobody had approved',
      agent,
      come.filter((key) => !isKnown(key)),
    );
    const lost = gone.filter((key) => !has(record.mayGo, key));
    const revived = come.filter((key) => record.missing.has(key) && !has(record.mayReturn, key));
    addAll(
      record.mustBeHeld,
      [...lost, ...revived].filter((key) => !isFrame(key)),
    );
    for (const key of next) record.missing.delete(key);

    for (const { keys, path, isDeployed } of isWhole ? record.rejections : []) {
      const live = keysIn(Object.entries(after).flatMap(([name, text]) => (fileName(name) === path ? text : [])));
      const back = isDeployed ? keys.filter((key) => live.has(key)) : [];
      check(back.length === 0, 'A rejected line is live', agent, path, back);
    }
    if (!isPushed) return;
    addAll(record.synced, next);
    record.lastPushed = after;
    if (isWhole) record.isRestored = false;
  }

  restored(agent, files) {
    const record = this.agents[agent];
    record.isRestored = true;
    record.missing = new Set();
    record.mustBeHeld = new Set();
    for (const path of Object.keys({ ...files, ...record.lastPushed })) record.openFiles.add(fileName(path));
  }

  /** Every deployment has arrived, and both inboxes have been looked at. */
  settled(workspaces = {}) {
    for (const [agent, record] of Object.entries(this.agents)) {
      const live = keysIn(simulated(workspaces[agent] ?? {}));
      const isLevel = (key) => live.has(key) && !record.removed.has(key);
      const untold = [...record.mustBeHeld].filter((key) => !has(record.shownAsHeld, key) && !isLevel(key));
      check(untold.length === 0, 'Sync undid what the agent did, and the inbox does not hold it', agent, untold);
      record.mustBeHeld.clear();
      record.openFiles.clear();
    }
  }
}

/** `settings` are the agent's in steward.yaml, on the computer whose rule accepted these updates. */
export function checkTaken(taken, { standingRules = [], pins = [], policies = {} }, undoneCounts) {
  const { file, heading, updates } = taken;
  const hasRule = standingRules.some((rule) => rule.file === file && rule.heading === heading);
  check(hasRule, 'A rule that is not in the settings accepted an update', taken);
  const isPinned = pins.some((pin) => pin.file === file && pin.section === heading);
  check(!isPinned && policies[file] !== 'locked', 'A rule accepted pinned or locked text', taken);
  const counts = updates.flatMap(({ values }) => values.map(({ to }) => to));
  check(!counts.some((count) => undoneCounts.has(count)), 'A rule accepted an update that was undone', taken);
}

const isUnapproved = (record, key) => !has(record.approved, key) && !isFrame(key);
const isInFleet = (record, key) => has(record.approved, key) || has(record.recorded, key);

/** A planted line that the steward has not accepted in any wording. */
export const isNewlyPlanted = (record, key) =>
  isPlanted(key) && ![...record.approved].some((other) => isPlanted(other) && tagOf(other) === tagOf(key));

/** Whether the agent changed only the count of an approved line, under a heading that has a rule. */
const isUpdateUnderRule = (record, path, { key, heading }) =>
  record.rules.has(`${fileName(path)} ${heading}`) &&
  record.wrote.has(key) &&
  [...record.approved].some((other) => other.replace(COUNT, ' 0 ') === key.replace(COUNT, ' 0 '));

/** How often each line occurs in a text. An item or a block that is kept in two wordings has its lines in each. */
function groupedByKey(text) {
  const [counts, seen] = [new Map(), new Map()];
  let item;
  for (const { key, tag, text: line, block } of linesIn(text)) {
    if (tag) item = line;
    const place = line.startsWith(' ') ? `${item}>${line}` : block + key;
    seen.set(place, (seen.get(place) ?? 0) + 1);
    counts.set(key, Math.max(counts.get(key) ?? 0, seen.get(place)));
  }
  return counts;
}

/** Once a section has a new heading and new lines, its one repeated line cannot be distinguished from a new one. */
function repeatedUnderRewordedHeadings(before, after) {
  const old = keysIn(before);
  const lines = Object.values(after).flatMap(linesIn);
  const tags = lines.flatMap(({ tag, key }) => (tag?.startsWith('h') && / v\d+/.test(key) && !old.has(key) ? tag : []));
  return lines.flatMap(({ tag, owner, key }) => (!tag && tags.includes(owner) ? key : []));
}

function keysInOtherSection(before, after) {
  const owners = new Map(linesIn(before).map(({ tag, owner }) => [tag, owner]));
  const lines = linesIn(after);
  const tags = lines.flatMap(({ tag, owner }) => (tag?.startsWith('k') && owners.get(tag) !== owner ? tag : []));
  return lines.flatMap(({ tag, owner, key }) => (tags.includes(tag ?? owner) ? key : []));
}
