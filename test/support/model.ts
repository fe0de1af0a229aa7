// A steward and its machines in memory, made of the product's own pure functions. Only git and the disks are left out.
import { diffFiles, withEdits } from '../../shared/base/paths/files.ts';
import { createReachLookup } from '../../shared/preview/boot/reach.ts';
import { decideChanges } from '../../shared/review/inbox/decide.ts';
import { buildInbox, getUniqueChanges } from '../../shared/review/inbox/inbox.ts';
import { selectNoteItems } from '../../shared/review/inbox/notes.ts';
import { replayEdit } from '../../shared/sync/merge/patch.ts';
import { applyDeployments, importAgentEdits, markWritten, planDisk } from '../../shared/sync/protocol/machine.ts';
import { createFirstSnapshot, getDiskState } from '../../shared/sync/protocol/snapshot.ts';
import { getUndoEffects, sumPendingEffects } from '../../shared/sync/steward/decision.ts';
import { buildNextDeployment, predictSnapshot } from '../../shared/sync/steward/next-deployment.ts';

export const UNGUARDED = 'openclaw@2026.3.22';
export const GUARDED = 'openclaw@2026.9.6';

const TODAY = '2026-03-23';

export class Model {
  agents = {};
  history = [];
  serial = 0;

  /** Starts with one deployment on every disk. */
  constructor(
    public fleet,
    runtimes = { ops: UNGUARDED } as Record<string, string>,
  ) {
    for (const [name, runtime] of Object.entries(runtimes)) {
      const config = { runtime, policies: {}, paths: [] };
      this.agents[name] = {
        config,
        sent: [],
        decisions: [],
        disk: { files: {}, block: '' },
        state: createFirstSnapshot(),
      };
    }
    this.settle();
  }

  get files() {
    return { files: this.fleet, blockModes: {} };
  }

  syncState(name) {
    const { config, sent, decisions, pulled } = this.agents[name];
    const pendingEffects = sumPendingEffects(sent.at(-1)?.approved ?? {}, decisions);
    return {
      name,
      config,
      expected: predictSnapshot(pulled, sent, {}),
      pendingEffects,
      authorship: { written: [], unreviewed: [] },
      adopting: false,
    };
  }

  read(path, name = 'ops') {
    return this.agents[name].disk.files[path];
  }

  write(edits, name = 'ops') {
    const { disk } = this.agents[name];
    this.agents[name].disk = { ...disk, files: withEdits(disk.files, edits) };
  }

  curate(edits) {
    this.fleet = withEdits(this.fleet, edits);
  }

  /** `crashAt`, from 0 to 1, stops the round after its first commit and that share of its writes. */
  sync(name = 'ops', { push = true, obey = false, crashAt } = {} as Record<string, boolean | number>) {
    const agent = this.agents[name];
    const pending = agent.sent.slice(agent.state.applied);
    const next = applyDeployments(importAgentEdits(agent.state, agent.disk, `sync ${++this.serial}`), pending);
    const edits = Object.entries(diffFiles(getDiskState(next).files, planDisk(next).files));
    if (crashAt !== undefined) {
      const done = Object.fromEntries(edits.slice(0, Math.floor(crashAt * (edits.length + 1))));
      agent.state = markWritten(next, Object.keys(done));
      this.write(done, name);
      return;
    }
    agent.state = markWritten(next, [...edits.map(([path]) => path), 'AGENTS.md']);
    agent.disk = obey ? { ...planDisk(next), files: next.files } : planDisk(next);
    if (push) agent.pushed = agent.state;
  }

  /** With `logs`, additions to an agent's notes are recorded. */
  pull({ logs = false } = {}) {
    for (const [name, agent] of Object.entries(this.agents)) {
      agent.pulled = agent.pushed;
      const syncState =
        logs &&
        Object.keys(this.fleet).some((path) => path.startsWith(`agents/${name}/memory/`)) &&
        this.syncState(name);
      if (!syncState) continue;
      const getReach = createReachLookup(syncState, this.files, TODAY);
      const notes = selectNoteItems(buildInbox(syncState, this.files), syncState, getReach);
      const ids = new Set(
        notes.flatMap(({ change }) => (change.kind === 'edit' && change.removed.length === 0 ? change.id : [])),
      );
      const { edits, effects } = decideChanges(
        syncState,
        this.files,
        ({ change }) => ids.has(change.id) && !change.held,
        {
          action: 'accept',
        },
      );
      agent.decisions.push([`logs ${++this.serial}`, { effects }]);
      this.curate(edits);
    }
  }

  approved(source) {
    return this.fleet[source];
  }

  changes() {
    return Object.keys(this.agents).flatMap((name) => this.inbox(name));
  }

  inbox(name = 'ops') {
    return getUniqueChanges(buildInbox(this.syncState(name), this.files));
  }

  /** The inbox after a sync and a pull. */
  report(name = 'ops') {
    this.sync(name);
    this.pull();
    return this.inbox(name);
  }

  decide(action, changes, edited?) {
    const [{ agent }] = changes;
    const ids = new Set(changes.map((change) => change.id));
    const { edits, effects } = decideChanges(this.syncState(agent), this.files, (item) => ids.has(item.change.id), {
      action,
      edited,
    });
    const name = `decision ${++this.serial}`;
    this.history.push({ agent, name, effects, edits, before: this.fleet });
    this.agents[agent].decisions.push([name, { effects }]);
    this.curate(edits);
  }

  undo() {
    const { agent, name, effects, edits, before } = this.history.pop();
    const { decisions } = this.agents[agent];
    decisions.push([`undo ${++this.serial}`, { undoes: name, effects: getUndoEffects(effects) }]);
    for (const [path, text] of Object.entries(edits)) {
      this.curate({ [path]: replayEdit(text ?? undefined, before[path], this.fleet[path]) ?? null });
    }
  }

  deploy() {
    for (const [name, agent] of Object.entries(this.agents)) {
      agent.sent.push(buildNextDeployment(this.syncState(name), this.files).deployment);
      agent.decisions = [];
    }
  }

  settle({ obey = false } = {}) {
    this.deploy();
    for (const name of Object.keys(this.agents)) for (let round = 0; round < 2; round++) this.sync(name, { obey });
    this.pull();
  }
}
