// Each rejection is a file of its own, as each decision is, so that two computers' merge without touching.
import { randomBytes } from 'node:crypto';
import type { Edits } from '../../shared/files/paths.ts';
import type { Item } from '../../shared/review/inbox.ts';
import { rejectedEntries, rejectionSchema, type Rejection } from '../../shared/review/rejection.ts';
import { FORMAT } from '../disk/format.ts';
import { parseRecord, toJson } from '../disk/json.ts';
import type { Fleet } from '../fleet/fleet.ts';

export const isRejectionFile = (file: string): boolean =>
  /^\.steward\/agents\/[^/]+\/rejections\/[^/]+\.json$/.test(file);

/** One agent's, or everyone's, retired agents' too. */
export const rejectionsIn = ({ files }: Fleet, agent?: string): Rejection[] =>
  Object.entries(files).flatMap(([file, text]) =>
    isRejectionFile(file) && (agent === undefined || file.split('/')[2] === agent)
      ? parseRecord(rejectionSchema, text, file)
      : [],
  );

export function rejectionEdit(fleet: Fleet, agent: string, items: readonly Item[], reason: string | undefined): Edits {
  const [entries, time] = [
    rejectedEntries([...new Map(items.map((item) => [item.change.id, item])).values()]),
    fleet.context.now().toISOString(),
  ];
  const rejection: Rejection = { format: FORMAT, agent, time, reason, entries };
  const name = `${time.slice(0, 10)}-${randomBytes(4).toString('hex')}`;
  return entries.length > 0 ? { [`.steward/agents/${agent}/rejections/${name}.json`]: toJson(rejection) } : {};
}
