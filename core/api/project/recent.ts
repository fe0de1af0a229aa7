import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import type { LocalSystem } from '../../platform/context.ts';
import { tryOrUndefined } from '../../platform/disk/errors.ts';
import { formatSchema, readRecord, writeRecord } from '../../platform/disk/json.ts';

const MAX_RECENT = 8;

const recentSchema = z.object({ root: z.string(), name: z.string(), kind: z.enum(['folder', 'fleet']) });
const recordSchema = z.object({ format: formatSchema, recent: z.array(recentSchema) });
export type RecentProject = z.infer<typeof recentSchema>;

const getRecentFile = (system: LocalSystem): string => path.join(system.stateFolder, 'recent.json');

/** Newest first. The list is only a convenience, so errors in reading or writing it are ignored. */
export function readRecentProjects(system: LocalSystem): RecentProject[] {
  const record = tryOrUndefined(() => readRecord(recordSchema, getRecentFile(system)));
  return record?.recent.filter(({ root }) => fs.existsSync(root)) ?? [];
}

export function rememberProject(system: LocalSystem, { root, name, kind }: RecentProject): void {
  const others = readRecentProjects(system).filter((each) => each.root !== root);
  const recent = [{ root, name, kind }, ...others].slice(0, MAX_RECENT);
  tryOrUndefined(() => writeRecord(getRecentFile(system), { recent }));
}
