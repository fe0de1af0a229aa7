// An agent's machine as a profile may look at it. Core supplies the real one, and a layout stands in for it elsewhere.
import { z } from 'zod';
import type { Problem } from '../../../base/errors.ts';
import type { BootSettings } from './settings.ts';

export const ROOTS = ['@home', '@memory'] as const;
export type Root = (typeof ROOTS)[number];
/** Absolute folders, which only the agent's machine can name. */
export type Roots = Readonly<Partial<Record<Root, string>>>;

export const rootOf = (name: string): Root | undefined => ROOTS.find((root) => name.startsWith(`${root}/`));

/** A file's name as the fleet may also have it: a coding agent gets the fleet's plain files under `@home`. */
export const plainName = (name: string): string => name.replace(/^@home\//, '');

export const isInFolder = (name: string): boolean => plainName(name).includes('/');

export interface Stat {
  readonly kind: 'file' | 'folder' | 'other';
  /** The path with every symbolic link resolved. */
  readonly real: string;
  readonly bytes: number;
}

/** Paths are absolute, with `/` on every platform. Links are followed, and a broken or looping one is missing. */
export interface Tree {
  stat(path: string): Stat | undefined;
  /** Undefined for a file that is missing or cannot be read. Bytes that are not UTF-8 stand as in text/raw-bytes.ts. */
  read(path: string): string | undefined;
  /** In the order in which the file system gives them. */
  list(path: string): readonly string[];
}

export interface Host extends Tree {
  /** As the agent's machine has it. */
  readonly workspace: string;
  /** Where its files are on this machine, which differs only in a preview of a copy. */
  readonly local: string;
  readonly cwd: string;
  readonly userHome: string;
  /** The runtime's config, where the user named it. */
  readonly config: string | undefined;
  /** Only the variables that a runtime lists. */
  readonly env: Readonly<Record<string, string>>;
}

/** What a profile makes of a machine's configs. Nothing else of them is kept, since they hold credentials. */
export interface Survey {
  /** Absent if there is no config. */
  readonly settings?: BootSettings;
  readonly roots?: Roots;
  /** Where the runtime keeps its record of who wrote the guarded files. */
  readonly guardRecord?: string;
  /** The version that the runtime's own files point to, and how they do. */
  readonly version?: { readonly value: string; readonly evidence: string };
  readonly assumptions: readonly string[];
  /** Why the runtime itself could not start with this config. */
  readonly problem?: Problem;
}

export const limitSchema = z.number().int().nonnegative().optional();
export const limitsSchema = z.object({ fileLimit: limitSchema, totalLimit: limitSchema });

const seenSchema = z.object({
  kind: z.enum(['file', 'folder', 'other']),
  real: z.string().optional(),
  bytes: z.number().optional(),
  names: z.array(z.string()).optional(),
  unreadable: z.boolean().optional(),
});
export type Seen = z.infer<typeof seenSchema>;

/** All that a boot found on a machine, less the files' texts: enough to work it out again after an edit. */
export const layoutSchema = z.object({
  cwd: z.string(),
  userHome: z.string(),
  roots: z.partialRecord(z.enum(ROOTS), z.string()),
  seen: z.record(z.string(), seenSchema),
});
export type Layout = z.infer<typeof layoutSchema>;
