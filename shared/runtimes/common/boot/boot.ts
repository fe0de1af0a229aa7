import type { Files } from '../../../base/paths/files.ts';
import type { SessionKind } from '../../../base/sessions.ts';
import type { TextRange } from '../../../base/text/lines.ts';
import { replaceRawBytes, utf8Length } from '../../../base/text/raw-bytes.ts';
import type { DetectedConfig, FileTree, Host, MachineLayout } from './host.ts';
import type { AgentLocation } from './location.ts';
import type { BootSettings } from './settings.ts';

/** The reasons why Steward does not read a file on disk. They can also change how a runtime treats it. */
export const SKIP_REASONS = [
  'too-large',
  'unreadable',
  'link-inside',
  'link-outside',
  'hard-link',
  'odd-name',
] as const;
export type SkipReason = (typeof SKIP_REASONS)[number];

/** A workspace, as the input of a boot. */
export interface BootSource {
  /** Every markdown file, by path. The text is null if it was not read, for example because no session can load it. */
  readonly files: Readonly<Record<string, string | null>>;
  readonly skipReasons: Readonly<Record<string, SkipReason>>;
  /** True if this comes from a machine's snapshot, and not from a folder on this computer. */
  readonly isReported?: boolean;
  /** The workspace's absolute path on the agent's machine. */
  readonly at: string;
  readonly settings: BootSettings;
  /** For a runtime that reads outside its workspace: what it finds there. */
  readonly layout?: MachineLayout | undefined;
  /** The files that OpenClaw no longer loads, because it does not trust their last writer. See `Profile.guarded`. */
  readonly dropped?: readonly string[] | undefined;
  /** Under "approved memory only": the copies that Steward's plugin supplies in place of dropped files. */
  readonly supplied?: Files | undefined;
  /** As YYYY-MM-DD. */
  readonly today: string;
}

export type BootStatus = 'whole' | 'cut' | 'dropped' | 'missing' | 'not-loaded' | 'unknown';

export interface RemovedRange extends TextRange {
  readonly reason: string;
}

export interface BootFile {
  readonly name: string;
  readonly status: BootStatus;
  /** The exact text in the prompt, including markers. Null if nothing is sent. */
  readonly injected: string | null;
  /** The share of the source that reaches the prompt, from 0 to 1. */
  readonly survival: number;
  readonly reason: string;
  /** The source's size in the runtime's unit, and its decoded length in UTF-16 code units, which the ranges use. */
  readonly sourceSize: number;
  readonly length: number;
  /** How much of the total budget this file uses, and how much earlier files used. */
  readonly budgetUsed: number;
  readonly spentBefore: number;
  /** The most that this file may use. Null if no limit was applied to it. */
  readonly limit: number | null;
  /** The share of its limit that the file uses. Set only if that differs from its size divided by `limit`. */
  readonly fullness?: number;
  /** Ranges of the source that reach the prompt: unchanged, or only in the digest that OpenClaw makes of a cut file. */
  readonly kept: readonly TextRange[];
  readonly rewritten: readonly TextRange[];
  /** What the runtime removes on purpose, such as comments. This is not a cut, and does not lower `survival`. */
  readonly removed: readonly RemovedRange[];
  /** For an import that is inlined: the file whose `injected` contains this file's text. */
  readonly via?: string;
  /** True if the file is not loaded because it has no text. */
  readonly isEmpty?: boolean;
  /** True if Steward does not have the text, and uses filler in its place. */
  readonly withheld?: boolean;
  /** The lines in `injected` that the runtime added. */
  readonly markers: readonly string[];
}

export interface Boot {
  readonly runtime: string;
  readonly version: string;
  readonly session: SessionKind;
  readonly assumptions: readonly string[];
  readonly prompt: string;
  /** The files that load, in prompt order, followed by the rest. */
  readonly files: readonly BootFile[];
  /** In the runtime's unit. `total` is null where files share no budget. */
  readonly budget: { readonly spent: number; readonly total: number | null };
  /** What the runtime repeats in a message of its own after a compaction. It is part of `prompt`. */
  readonly refresh?: string | undefined;
  /** What Steward's plugin adds in place of dropped files. It is part of `prompt`. */
  readonly supplied?: string | undefined;
  /** Why this boot may be outdated: it is based on the machine's last snapshot. The text has no full stop. */
  readonly staleReason?: string | undefined;
}

/** `characters` are UTF-16 code units, as JavaScript counts. `code points` are what Python counts. */
export const SIZE_UNITS = ['characters', 'code points', 'bytes'] as const;
export type SizeUnit = (typeof SIZE_UNITS)[number];

export function measureText(unit: SizeUnit, text: string): number {
  if (unit === 'bytes') return utf8Length(text);
  const decoded = replaceRawBytes(text);
  return decoded.length - (unit === 'code points' ? (decoded.match(/[\ud800-\udbff]/g)?.length ?? 0) : 0);
}

/**
 * What a profile is based on: prompts `recorded` from this version, prompts from the `nearest` version, source code
 * that was only `read`, or the steward's `custom` description.
 */
export type ProfileEvidence = 'recorded' | 'nearest' | 'read' | 'custom';

export const LIMIT_KINDS = ['fileLimit', 'totalLimit'] as const;
export type LimitKind = (typeof LIMIT_KINDS)[number];

export type BootLimits = Readonly<Partial<Record<LimitKind, number>>>;

export const LIMIT_LABELS: Record<LimitKind, string> = {
  fileLimit: 'the limit per file',
  totalLimit: 'the total budget',
};

/** A limit that the runtime's config can set. */
export interface LimitSetting {
  getValue(settings: BootSettings): number;
  /** What to write in the config to set it. */
  formatConfigLine(value: number, settings: BootSettings): string;
}

/** What a runtime's own migration does to a workspace. */
export interface WorkspaceMigration {
  readonly files: Files;
  /** Each step, as a sentence. */
  readonly steps: readonly string[];
  /** Why the result cannot be known, without a full stop. */
  readonly doubt?: string | undefined;
}

/** Everything that the rest of Steward knows about one release of a runtime. */
export interface Profile {
  readonly runtime: string;
  readonly title: string;
  readonly version: string;
  readonly evidence: ProfileEvidence;
  readonly unit: SizeUnit;
  readonly sessions: readonly SessionKind[];
  /** The file that contains the boot block. Every session kind loads it. */
  readonly blockFile: string;
  /** The synced files that the runtime loads by name, in load order. */
  readonly bootFiles: readonly string[];
  /** Files that the runtime may drop permanently if anyone but the agent edits them. */
  readonly guarded: readonly string[];
  /** Globs that are synced in addition to the default paths. */
  readonly syncs: readonly string[];
  /** What is left of the boot after a compaction, as a sentence. */
  readonly compaction: string;
  /** The usual name of the runtime's config file, and the limits that can be set there. */
  readonly configName: string;
  readonly limits: Readonly<Partial<Record<LimitKind, LimitSetting>>>;
  /** Set for a coding agent. Its workspace is a code project, so it keeps its own files under `@home` and `@memory`. */
  readonly codingAgent?: {
    /** Where `@home` usually is, starting with `~`. */
    readonly home: string;
    /** Makes every lookup in the tree that any session would make, so that the caller can record them. */
    explore(place: AgentLocation, tree: FileTree, settings: BootSettings): void;
  };
  /** Whether some session could load this path, so that its text is needed. */
  mayLoad(path: string, settings: BootSettings): boolean;
  /** The size limit of `blockFile`. Infinity if that file is never cut. */
  blockFileLimit(settings: BootSettings): number;
  detectConfig(host: Host): DetectedConfig;
  boot(source: BootSource, session: SessionKind): Boot;
  /** The workspace after this version has migrated it from the version `from`. `unread` names the unknown files. */
  upgrade?(files: Files, from: string, unread?: readonly string[]): WorkspaceMigration;
}

export const createUnsentFile = (name: string, status: BootStatus, reason: string, sourceSize = 0): BootFile => ({
  name,
  status,
  injected: null,
  survival: 0,
  reason,
  sourceSize,
  length: sourceSize,
  budgetUsed: 0,
  spentBefore: 0,
  limit: null,
  kept: [],
  rewritten: [],
  removed: [],
  markers: [],
});

export const findBootFile = (boot: Boot, name: string): BootFile | undefined =>
  boot.files.find((file) => file.name === name);

export const NEAR_LIMIT_RATIO = 0.85;

export const isNearLimit = (file: BootFile): boolean =>
  file.status === 'whole' && file.limit !== null && (file.fullness ?? file.sourceSize / file.limit) >= NEAR_LIMIT_RATIO;

export const isCutOrDropped = (file: BootFile): boolean => file.status === 'cut' || file.status === 'dropped';

/** Whether the session tries to load the file. */
export const isAttempted = (file: BootFile): boolean => file.status === 'whole' || isCutOrDropped(file);

export const isAttemptedIn = (boot: Boot, name: string): boolean =>
  boot.files.some((file) => file.name === name && isAttempted(file));

export const isAttemptedOrUnknown = (file: BootFile): boolean => isAttempted(file) || file.status === 'unknown';

/** The share of text that reaches the prompt, over all files that this session tries to load. */
export function getBootSurvival(boot: Boot): number {
  const attemptedFiles = boot.files.filter(isAttempted);
  const totalSize = attemptedFiles.reduce((sum, file) => sum + file.sourceSize, 0);
  return totalSize === 0
    ? 1
    : attemptedFiles.reduce((sum, file) => sum + file.sourceSize * file.survival, 0) / totalSize;
}
