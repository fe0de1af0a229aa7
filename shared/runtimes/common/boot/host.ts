// A profile's read-only view of an agent's machine: the real disk on that machine, and a `MachineLayout` anywhere else.
import { z } from 'zod';
import type { Problem } from '../../../base/errors.ts';
import type { BootSettings } from './settings.ts';

export const RUNTIME_ROOTS = ['@home', '@memory'] as const; // a coding agent's own folder, and its memory folder
export type RuntimeRoot = (typeof RUNTIME_ROOTS)[number];
/** Absolute paths, which only the agent's machine can determine. */
export type RootFolders = Readonly<Partial<Record<RuntimeRoot, string>>>;

export const getRuntimeRoot = (name: string): RuntimeRoot | undefined =>
  RUNTIME_ROOTS.find((root) => name.startsWith(`${root}/`));

/** A coding agent gets the fleet's ordinary files under `@home`, so the fleet may have a file without that prefix. */
export const stripHomePrefix = (name: string): string => name.replace(/^@home\//, '');

export const isInSubfolder = (name: string): boolean => stripHomePrefix(name).includes('/');

export interface FileStat {
  readonly kind: 'file' | 'folder' | 'other';
  /** The path with every symbolic link resolved. */
  readonly real: string;
  readonly bytes: number;
}

/** Paths are absolute, with `/` on every platform. Links are followed. A broken or looping link counts as missing. */
export interface FileTree {
  stat(path: string): FileStat | undefined;
  /** Undefined if the file is missing or unreadable. Invalid UTF-8 is represented as in text/raw-bytes.ts. */
  read(path: string): string | undefined;
  /** In the order that the file system returns. */
  list(path: string): readonly string[];
}

export interface Host extends FileTree {
  /** The workspace's path on the agent's machine. */
  readonly workspace: string;
  /** The workspace's path on this machine. It differs only when a copy is previewed. */
  readonly local: string;
  readonly cwd: string;
  readonly userHome: string;
  /** The runtime's config file, if the user named one. */
  readonly config: string | undefined;
  /** Only the variables that are listed in some `Runtime.variables`. */
  readonly env: Readonly<Record<string, string>>;
}

/** What a profile reads from a machine's configs. Everything else is discarded, because configs contain credentials. */
export interface DetectedConfig {
  /** Absent if there is no config. */
  readonly settings?: BootSettings;
  readonly roots?: RootFolders;
  /** Where the runtime keeps its record of who wrote the guarded files. */
  readonly guardRecord?: string;
  /** The version that the runtime's own files indicate, and which file indicates it. */
  readonly version?: { readonly value: string; readonly evidence: string };
  readonly assumptions: readonly string[];
  /** Why the runtime itself could not start with this config. */
  readonly problem?: Problem;
}

const layoutEntrySchema = z.object({
  kind: z.enum(['file', 'folder', 'other']),
  real: z.string().optional(),
  bytes: z.number().optional(),
  names: z.array(z.string()).optional(),
  unreadable: z.boolean().optional(),
});
export type LayoutEntry = z.infer<typeof layoutEntrySchema>;

/** The paths that a boot looked up on a machine (`seen`), without any text. This is enough to repeat the boot after an edit. */
export const layoutSchema = z.object({
  cwd: z.string(),
  userHome: z.string(),
  roots: z.partialRecord(z.enum(RUNTIME_ROOTS), z.string()),
  seen: z.record(z.string(), layoutEntrySchema),
});
export type MachineLayout = z.infer<typeof layoutSchema>;
