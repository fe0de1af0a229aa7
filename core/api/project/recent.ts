import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import type { Machine } from '../../platform/context.ts';
import { orNothing } from '../../platform/disk/errors.ts';
import { format, readRecord, writeRecord } from '../../platform/disk/json.ts';

const MOST_RECENT = 8;

const recentSchema = z.object({ root: z.string(), name: z.string(), kind: z.enum(['folder', 'fleet']) });
export type Recent = z.infer<typeof recentSchema>;

const fileOf = (machine: Machine): string => path.join(machine.stateFolder, 'recent.json');

/** Newest first. The list is only a convenience, so errors in reading or writing it are ignored. */
export function recentProjects(machine: Machine): Recent[] {
  const record = orNothing(() => readRecord(z.object({ format, recent: z.array(recentSchema) }), fileOf(machine)));
  return record?.recent.filter(({ root }) => fs.existsSync(root)) ?? [];
}

export function remember(machine: Machine, { root, name, kind }: Recent): void {
  const others = recentProjects(machine).filter((recent) => recent.root !== root);
  orNothing(() => writeRecord(fileOf(machine), { recent: [{ root, name, kind }, ...others].slice(0, MOST_RECENT) }));
}
