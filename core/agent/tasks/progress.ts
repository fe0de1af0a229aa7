// The stages of a sync pass that separate the agent's progress from the task file, and report it.
import path from 'node:path';
import { withEdits, type Edits, type Files } from '../../../shared/base/paths/paths.ts';
import { clipped } from '../../../shared/base/text/wording.ts';
import type { LedgerEvent } from '../../../shared/documents/ledger/event.ts';
import { MASK, MASKS } from '../../../shared/documents/secrets/secret.ts';
import { stateOf } from '../../../shared/documents/tasks/fields.ts';
import { carriedOver } from '../../../shared/documents/tasks/namesakes.ts';
import { tasksIn } from '../../../shared/documents/tasks/parse.ts';
import {
  basisOf,
  lastNoteIn,
  stepFinder,
  withoutProgress,
  withProgress,
  type Step,
} from '../../../shared/documents/tasks/progress.ts';
import { queued } from '../../../shared/documents/tasks/queue.ts';
import { isFor, taskFileOf, type Progress } from '../../../shared/documents/tasks/task.ts';
import type { Profile } from '../../../shared/runtimes/common/boot/boot.ts';
import type { Rules } from '../../../shared/sync/protocol/deployment.ts';
import { afterWriting } from '../../../shared/sync/protocol/machine.ts';
import { diskOf, type Snapshot } from '../../../shared/sync/protocol/snapshot.ts';
import { mapStrings, withoutSecrets } from '../../platform/secrets/scan.ts';
import { baselineOf, verify, type Grounds } from '../evals/deliverable.ts';
import { evalsReportOn } from '../evals/results.ts';
import type { Joined, Membership } from '../workspace/membership.ts';
import { locate, placesOf } from '../workspace/places.ts';
import type { PassReading, SyncPass } from '../workspace/round.ts';

/** Also removes each mask's id. An answer copies the question into the fleet, and no machine should restore the secret there. */
const masked = (fields: Step['fields']): Promise<Step['fields']> =>
  withoutSecrets(mapStrings(fields, (text) => text.replace(MASKS, MASK)));

const byId = <Each extends Step>(steps: readonly Each[]): Map<string, Each> =>
  new Map(steps.map((step) => [step.id, step]));

/** A workspace's task file, split into its text and the agent's progress. */
export class TaskSheet {
  readonly name: string;
  /** The file's text without the progress. */
  readonly text: string | undefined;
  readonly #steps: readonly Step[] = [];

  /** `known` contains the file as the last pass left it, without progress. */
  constructor(
    private readonly membership: Membership,
    private readonly joined: Joined,
    private readonly profile: Profile,
    private readonly found: string | undefined,
    known: Files,
  ) {
    this.name = taskFileOf(profile);
    if (found !== undefined)
      ({ text: this.text, steps: this.#steps } = withoutProgress(found, known[this.name] ?? found, joined.agent));
  }

  #carriedTo<Each extends Step>(text: string, steps: readonly Each[]): readonly Each[] {
    return carriedOver(steps, this.text ?? '', text);
  }

  removeProgress(reading: PassReading): PassReading {
    return this.text === undefined
      ? reading
      : { ...reading, files: withEdits(reading.files, { [this.name]: this.text }) };
  }

  /** The task file may need no write: the steward's edit can equal the progress that is on disk already. */
  markCurrent(snapshot: Snapshot, { skipped }: PassReading, edits: Edits): Snapshot {
    return this.name in edits || this.name in skipped ? snapshot : afterWriting(snapshot, [this.name]);
  }

  /** A file that no deployment has changed stays byte for byte as the agent wrote it. */
  laidOver(files: Files): Files {
    const wanted = files[this.name];
    if (wanted === undefined) return files;
    const text = wanted === this.text ? this.found : withProgress(wanted, this.#carriedTo(wanted, this.#steps));
    return { ...files, [this.name]: text ?? wanted };
  }

  /**
   * Returns the progress on each of the agent's open tasks in `text`, and ledger events for what has changed since `earlier`.
   * `writes` is what sync is about to write to the workspace.
   */
  async report(
    text = '',
    { evals = [] }: Rules,
    earlier: Snapshot['progress'] = [],
    now: Date,
    writes: Edits = {},
  ): Promise<{ progress: Progress[]; events: LedgerEvent[] }> {
    const { membership, joined, profile } = this;
    const places = placesOf(profile, membership.workspace, joined.setting?.roots);
    const grounds: Grounds = {
      folders: [membership.workspace, ...places.map(({ folder }) => folder)],
      writes: new Map(
        Object.entries(writes).flatMap(([name, next]) =>
          next === null ? [] : [[path.join(...locate(places, name)), next]],
        ),
      ),
      evals,
      results: evalsReportOn(membership).results,
    };
    const [progress, events]: [Progress[], LedgerEvent[]] = [[], []];
    const [steps, reported] = [this.#carriedTo(text, this.#steps), this.#carriedTo(text, earlier)];
    const [stepOn, lastOn] = [stepFinder(steps), stepFinder(reported)];
    const [stepsById, reportedById] = [byId(steps), byId(reported)];
    for (const task of tasksIn(text).filter((each) => isFor(each, joined.agent) && each.state !== 'done')) {
      const fields = await masked(stepOn(task)?.fields ?? {});
      const last = lastOn(task);
      // Progress expires when the steward changes the task's state. This is the progress from before that change.
      const lapsed = last ? undefined : reportedById.get(task.id);
      const lapsedFields = lapsed && (await masked(stepsById.get(task.id)?.fields ?? lapsed.fields));
      const same = JSON.stringify(last?.fields) === JSON.stringify(fields) ? last : undefined;
      const step = {
        id: task.id,
        basis: basisOf(task),
        fields,
        time: same?.time ?? now.toISOString(),
        earlierNote: lapsedFields ? lastNoteIn({ ...lapsed, fields: lapsedFields }) : last?.earlierNote,
      };
      const { state, question, hasProgress } = queued(task, step, joined.agent);
      if (!same && hasProgress)
        events.push({
          kind: 'task',
          task: clipped(task.title, 1_000),
          state,
          question: state === 'waiting' && question ? clipped(question, 4_000) : undefined,
          note: fields.note ? clipped(fields.note, 4_000) : undefined,
        });

      const wasClaimed = stateOf(lapsedFields?.state ?? '') === 'claimed';
      const isGiven = lapsed
        ? wasClaimed || (task.state === 'todo' && task.updated !== lapsed.baseline?.updated)
        : !last && !hasProgress;
      const baseline = baselineOf(
        task,
        isGiven ? undefined : (last ?? lapsed)?.baseline,
        isGiven || state === 'todo',
        grounds,
      );
      // Once a deliverable is verified, it stays verified even if the file later changes or is deleted.
      const kept =
        same?.verification?.outcome === 'verified' && same.verification.deliverable === task.deliverable
          ? same.verification
          : undefined;
      const verification =
        state === 'claimed' && task.deliverable
          ? (kept ?? (await withoutSecrets(verify(task.deliverable, { ...step, baseline }, grounds))))
          : undefined;
      progress.push({ ...step, baseline, verification });
    }
    return { progress, events };
  }
}

export function readTaskFile(
  { membership, joined, profile, due }: SyncPass,
  { files, before }: PassReading,
): TaskSheet {
  // A machine that joins can find the agent's progress only by comparing the file with the deployment.
  const known = { ...due.at(-1)?.approved, ...diskOf(before).files };
  return new TaskSheet(membership, joined, profile, files[taskFileOf(profile)], known);
}

/** Adds the agent's progress to the snapshot, and returns what is new as events for the ledger. */
export async function reportProgress(
  { context, last }: SyncPass,
  sheet: TaskSheet,
  snapshot: Snapshot,
  writes: Edits,
): Promise<{ next: Snapshot; events: LedgerEvent[] }> {
  const text = snapshot.files[sheet.name];
  const { progress, events } = await sheet.report(text, snapshot.rules, last.progress, context.now(), writes);
  return { next: { ...snapshot, progress: progress.length > 0 ? progress : undefined }, events };
}
