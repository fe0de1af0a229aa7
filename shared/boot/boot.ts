import type { Range } from '../text/lines.ts';
import type { BootSettings } from './settings.ts';

export const SESSIONS = [
  'main',
  'direct',
  'group',
  'channel',
  'subagent',
  'cron',
  'heartbeat',
  'after-compaction',
] as const;
export type Session = (typeof SESSIONS)[number];

export const SESSION_NAMES: Record<Session, string> = {
  main: 'Main session',
  direct: 'Direct message',
  group: 'Group chat',
  channel: 'Channel',
  subagent: 'Subagent',
  cron: 'Cron',
  heartbeat: 'Heartbeat',
  'after-compaction': 'After compaction',
};

/** What about a file on disk, apart from its text, can change how a runtime treats it. */
export const ODDITIES = ['too-large', 'unreadable', 'link-inside', 'link-outside', 'hard-link', 'odd-name'] as const;
export type Oddity = (typeof ODDITIES)[number];

/** A workspace as a boot profile needs to see it. */
export interface BootSource {
  /** Every markdown file by its path. One that no session could load may be left unread, as null. */
  readonly files: Readonly<Record<string, string | null>>;
  readonly oddities: Readonly<Record<string, Oddity>>;
  /** The workspace's absolute path on the agent's machine. */
  readonly at: string;
  readonly settings: BootSettings;
  /** As YYYY-MM-DD. */
  readonly today: string;
}

export type BootStatus = 'whole' | 'cut' | 'dropped' | 'missing' | 'not-loaded';

export interface BootFile {
  readonly name: string;
  readonly status: BootStatus;
  /** Exactly as sent, markers included; null if nothing is sent. */
  readonly injected: string | null;
  /** The share of the source that arrives. */
  readonly survival: number;
  readonly reason: string;
  /** The source's length as the runtime counts it. */
  readonly written: number;
  /** What the file takes from the total budget, and how much had gone before its turn. */
  readonly charged: number;
  readonly spentBefore: number;
  /** The most that this file may take; null if it gets no turn. */
  readonly limit: number | null;
  /** The parts of the decoded source that arrive as written, and those that arrive only in a digest. */
  readonly kept: readonly Range[];
  readonly rewritten: readonly Range[];
  /** The lines in `injected` that are the runtime's own. */
  readonly markers: readonly string[];
}

export interface Boot {
  readonly runtime: string;
  readonly version: string;
  readonly session: Session;
  readonly assumptions: readonly string[];
  readonly prompt: string;
  /** What loads, in prompt order; then what does not. */
  readonly files: readonly BootFile[];
  readonly budget: { readonly spent: number; readonly total: number };
}

/** One release of a runtime: all that the rest of Steward knows about it. */
export interface Profile {
  readonly runtime: string;
  readonly title: string;
  readonly version: string;
  /** The one file that every session kind loads, which carries the boot block. */
  readonly blockFile: string;
  /** The root files that it loads by name, in load order. */
  readonly bootFiles: readonly string[];
  /** Files that the runtime may drop for good if anything but the agent edits them. */
  readonly guarded: readonly string[];
  /** Whether some session could load this path, so that its text is needed. */
  mayLoad(path: string, settings: BootSettings): boolean;
  fileLimit(settings: BootSettings): number;
  boot(source: BootSource, session: Session): Boot;
}

export const unsent = (name: string, status: BootStatus, reason: string, written = 0): BootFile => ({
  name,
  status,
  injected: null,
  survival: 0,
  reason,
  written,
  charged: 0,
  spentBefore: 0,
  limit: null,
  kept: [],
  rewritten: [],
  markers: [],
});

export const fileIn = (boot: Boot, name: string): BootFile | undefined => boot.files.find((file) => file.name === name);

const NEAR_LIMIT = 0.85;

export const isNearLimit = (file: BootFile): boolean =>
  file.status === 'whole' && file.limit !== null && file.written >= file.limit * NEAR_LIMIT;

export const isLosing = (file: BootFile): boolean => file.status === 'cut' || file.status === 'dropped';

/** The share that arrives, of the text in all the files that this session tries to load. */
export function survivalOf(boot: Boot): number {
  const tried = boot.files.filter((file) => file.status === 'whole' || isLosing(file));
  const written = tried.reduce((sum, file) => sum + file.written, 0);
  return written === 0 ? 1 : tried.reduce((sum, file) => sum + file.written * file.survival, 0) / written;
}
