// Each rejection is a file of its own, as each decision is, so that two computers' merge without touching.
import { randomBytes } from 'node:crypto';
import { sure } from '../../shared/errors.ts';
import { pathsUnder, type Edits } from '../../shared/files/paths.ts';
import { RECORDS_FOLDER, rejectionsFolder } from '../../shared/fleet/layout.ts';
import type { Item } from '../../shared/review/inbox.ts';
import { rejectedEntries, rejectionSchema, type Rejection } from '../../shared/review/rejection.ts';
import { parseRecord, toJson } from '../disk/json.ts';
import type { Fleet } from '../fleet/fleet.ts';

export const isRejectionFile = (file: string): boolean =>
  /^\.steward\/agents\/[^/]+\/rejections\/[^/]+\.json$/.test(file);

/** One agent's, or everyone's, retired agents' too. */
export const rejectionsIn = ({ files }: Fleet, agent?: string): Rejection[] =>
  pathsUnder(files, agent === undefined ? RECORDS_FOLDER : rejectionsFolder(agent))
    .filter(isRejectionFile)
    .map((file) => parseRecord(rejectionSchema, sure(files[file]), file));

export function rejectionEdit(fleet: Fleet, agent: string, items: readonly Item[], reason: string | undefined): Edits {
  const [entries, time] = [
    rejectedEntries([...new Map(items.map((item) => [item.change.id, item])).values()]),
    fleet.context.now().toISOString(),
  ];
  const rejection: Rejection = { format: 1, agent, time, reason, entries };
  const name = `${time.slice(0, 10)}-${randomBytes(4).toString('hex')}`;
  return entries.length > 0 ? { [`${rejectionsFolder(agent)}${name}.json`]: toJson(rejection) } : {};
}
