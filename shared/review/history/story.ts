// One line's story: who wrote it, how it was decided, how it reached the agent, and what it does there.
import type { HookStop } from '../../documents/preflight/hook-report.ts';
import type { ConstraintEnforcement } from '../../preview/deploy/constraint-status.ts';
import type { TraceCell } from '../../preview/trace/trace.ts';
import type { HeldReason } from '../../sync/steward/change.ts';
import type { KnownMethod } from './origin.ts';

/** `unmanaged`: the line is in a plain folder, or in a file that the runtime loads and Steward does not sync. */
export type LineState = 'approved' | 'note' | 'undecided' | 'held' | 'rejected' | 'draft' | 'unmanaged';

export interface LineMatch {
  /** The file's path in the agent's workspace. */
  readonly path: string;
  /** Its number in the fleet's file. For an undecided line, in the workspace's. Held and rejected lines have none. */
  readonly line?: number | undefined;
  readonly text: string;
  readonly state: LineState;
}

export interface LineWriter {
  /** `steward` is the person in Steward, and `other-tool` an edit in the fleet's folder. `task` is Steward itself. */
  readonly kind: 'agent' | 'steward' | 'other-tool' | 'import' | 'template' | 'task' | 'unknown';
  readonly agent?: string | undefined;
  /** For an agent, the time of its first snapshot with the line. Otherwise, of the first version with it. */
  readonly time?: string | undefined;
  /** That snapshot is the agent's first, so the line may be much older. */
  readonly isFirstSnapshot?: boolean | undefined;
}

export interface LineDecision {
  /** `own` is text that the steward put into the fleet, which needs no decision. `git` is a commit made without Steward. */
  readonly how: KnownMethod | 'reworded' | 'recorded' | 'own' | 'import' | 'git';
  readonly time?: string | undefined;
  readonly computer?: string | undefined;
  /** The standing rule, in words. */
  readonly rule?: string | undefined;
  /** The decision moved the line from one agent's file to the shared memory. */
  readonly isShare?: boolean | undefined;
}

export interface LineRejection extends LineDecision {
  readonly reason?: string | undefined;
  readonly isDeployed: boolean;
  /** Whether the agent was told the reason, as a sentence. */
  readonly delivery?: string | undefined;
}

export type LineEventKind = 'written' | 'reworded' | 'moved' | 'restored';

/** One edit to the line, with its text and file afterwards. Paths are as in the open project. */
export interface LineEvent {
  readonly kind: LineEventKind;
  readonly text: string;
  readonly path: string;
  readonly from?: string | undefined;
  readonly by: string;
  readonly time?: string | undefined;
  /** The id in History. With `machine`, it is a snapshot of that agent. */
  readonly version?: string | undefined;
  readonly machine?: string | undefined;
}

export interface LineDeployment {
  /** `waiting`: the deployment is applied, but the line is not on disk yet. */
  readonly state: 'undeployed' | 'sent' | 'waiting' | 'applied' | 'unknown';
  readonly number?: number;
  readonly time?: string;
  readonly appliedAt?: string | undefined;
  /** Why it is waiting or unknown, or why a deployment that was sent is not applied. */
  readonly reason?: string | undefined;
  /** The line has moved since the newest deployment, which has it in this file. */
  readonly deployedPath?: string | undefined;
}

export interface LineSession extends TraceCell {
  /** `differs`: in a real prompt, the file was not as the preview has it. */
  readonly receipt: 'confirmed' | 'differs' | 'none';
  readonly receiptTime?: string | undefined;
}

export type ConstraintStop = Pick<HookStop, 'time' | 'outcome' | 'action'>;

export interface LineConstraint {
  readonly title: string;
  /** Both are absent if the constraint is for other agents. `loading` says which sessions get the constraint as a whole. */
  readonly loading?: string | undefined;
  readonly enforcement?: ConstraintEnforcement | undefined;
  readonly counts: Readonly<Record<HookStop['outcome'], number>>;
  /** The last few, newest first. */
  readonly stops: readonly ConstraintStop[];
  /** Why the ledger may lack some. */
  readonly problem?: string | undefined;
}

export interface LineStory extends LineMatch {
  readonly agent: string;
  /** The file's path in the open project. */
  readonly source: string;
  readonly writer: LineWriter;
  /** How it got into the fleet. */
  readonly decision?: LineDecision | undefined;
  /** The change in the inbox that adds the line, or that takes it out of the fleet's file. */
  readonly change?: { readonly id: string; readonly heldBecause?: HeldReason | undefined } | undefined;
  /** Newest first. A line that was rejected may have come back since. */
  readonly rejections: readonly LineRejection[];
  /** Newest first. */
  readonly history: readonly LineEvent[];
  readonly hasOlderHistory: boolean;
  /** Only for a line that is in the fleet. */
  readonly deployment?: LineDeployment | undefined;
  /** Whether the agent's disk had it at the machine's last report. Absent if that is unknown. */
  readonly isLive?: boolean | undefined;
  /** Where it loads after the next deployment. Empty if the workspace will not have it. */
  readonly sessions: readonly LineSession[];
  /** Whether the agent's machine reports real prompts at all. */
  readonly hasReceipts: boolean;
  readonly constraint?: LineConstraint | undefined;
}
