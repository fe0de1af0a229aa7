// The task file's part in a pass over a workspace.
import type { Profile } from '../../shared/boot/boot.ts';
import { withEdits, type Files } from '../../shared/files/paths.ts';
import type { LedgerEvent } from '../../shared/ledger/event.ts';
import type { Rules } from '../../shared/sync/deployment.ts';
import type { Snapshot } from '../../shared/sync/snapshot.ts';
import { carriedOver } from '../../shared/tasks/namesakes.ts';
import { tasksIn } from '../../shared/tasks/parse.ts';
import { basisOf, stepFinder, withoutProgress, withProgress, type Step } from '../../shared/tasks/progress.ts';
import { queued } from '../../shared/tasks/queue.ts';
import { isFor, taskFileOf, type Progress } from '../../shared/tasks/task.ts';
import { clipped } from '../../shared/text/wording.ts';
import { evalsReportOn } from '../evals/results.ts';
import { withoutSecrets } from '../secrets/scan.ts';
import type { Joined, Membership } from '../sync/membership.ts';
import { placesOf } from '../sync/places.ts';
import { verify } from './deliverable.ts';

/** A workspace's task file, taken apart into its text and the agent's progress. */
export class TaskSheet {
  readonly name: string;
  /** Without the progress. */
  readonly text: string | undefined;
  readonly #steps: readonly Step[] = [];

  /** `known` has the file as the last pass left it, without progress. */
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

  takenOutOf(files: Files): Files {
    return this.text === undefined ? files : withEdits(files, { [this.name]: this.text });
  }

  /** A file that no deployment has changed stays byte for byte as the agent wrote it. */
  laidOver(files: Files): Files {
    const wanted = files[this.name];
    if (wanted === undefined) return files;
    const text = wanted === this.text ? this.found : withProgress(wanted, this.#carriedTo(wanted, this.#steps));
    return { ...files, [this.name]: text ?? wanted };
  }

  /** For each of the agent's open tasks in `text`, with what is new since `earlier` as events for the ledger. */
  async report(
    text = '',
    { evals = [] }: Rules,
    earlier: Snapshot['progress'] = [],
    now: Date,
  ): Promise<{ progress: Progress[]; events: LedgerEvent[] }> {
    const { membership, joined, profile } = this;
    const folders = [
      membership.workspace,
      ...placesOf(profile, membership.workspace, joined.setting?.roots).map(({ folder }) => folder),
    ];
    const [progress, events]: [Progress[], LedgerEvent[]] = [[], []];
    const stepOn = stepFinder(this.#carriedTo(text, this.#steps));
    const lastOn = stepFinder(this.#carriedTo(text, earlier));
    const grounds = { folders, evals, results: evalsReportOn(membership).results };
    for (const task of tasksIn(text).filter((each) => isFor(each, joined.agent) && each.state !== 'done')) {
      const fields = await withoutSecrets(stepOn(task)?.fields ?? {});
      const last = lastOn(task);
      const same = JSON.stringify(last?.fields) === JSON.stringify(fields) ? last : undefined;
      const step = { id: task.id, basis: basisOf(task), fields, time: same?.time ?? now.toISOString() };
      const { state, question, hasProgress } = queued(task, step);
      if (!same && hasProgress)
        events.push({
          kind: 'task',
          task: clipped(task.title, 1_000),
          state,
          question: state === 'waiting' && question ? clipped(question, 4_000) : undefined,
        });

      // A deliverable that was once there has been delivered, whatever becomes of it.
      const kept =
        same?.verification?.outcome === 'verified' && same.verification.deliverable === task.deliverable
          ? same.verification
          : undefined;
      const verification =
        state === 'claimed' && task.deliverable
          ? (kept ?? (await withoutSecrets(verify(task.deliverable, step.time, grounds))))
          : undefined;
      progress.push({ ...step, verification });
    }
    return { progress, events };
  }
}
