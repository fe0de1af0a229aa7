// Modules that need the fleet's settings are imported only when used, so that git can start listing commits sooner.
import type { AuditEvent, HistoryVersion } from '../../../shared/review/history/version.ts';
import type { SizeUnit } from '../../../shared/runtimes/common/boot/boot.ts';
import type { Context } from '../../platform/context.ts';
import { requireFolder } from '../../platform/disk/folder.ts';
import { isFleet } from '../../platform/disk/is-fleet.ts';
import type { Fleet } from '../repository/fleet.ts';
import { openHistory } from './source.ts';
import { walkHistory } from './steps.ts';
import { toHistoryVersion } from './versions.ts';
import { listWipes } from './wipes.ts';

interface HistoryQuery {
  readonly root: string;
  /** A file, or a folder that ends in `/`. */
  readonly path: string;
  readonly machine?: string;
  readonly wipes?: boolean;
  readonly most: number;
  readonly unit?: SizeUnit;
}

async function readConfig(context: Context, folder: string): Promise<Fleet['config']> {
  const repository = await import('../repository/fleet.ts');
  return repository.Fleet.read(context, folder).config;
}

export async function listHistory(
  context: Context,
  input: HistoryQuery,
): Promise<{ versions: HistoryVersion[]; deeds: AuditEvent[]; more: boolean }> {
  const folder = requireFolder(input.root);
  if (input.machine !== undefined) {
    const { getAgentConfig } = await import('../../../shared/sync/fleet/config.ts');
    getAgentConfig(await readConfig(context, folder), input.machine);
  }
  const source = await openHistory(context, folder, input.machine);
  if (input.wipes) {
    const agents =
      input.machine === undefined && isFleet(folder) ? Object.keys((await readConfig(context, folder)).agents) : [];
    const machines = await Promise.all(agents.map((agent) => openHistory(context, folder, agent)));
    return { ...(await listWipes([source, ...machines], input)), deeds: [] };
  }
  const versions: HistoryVersion[] = [];
  let more = false;
  for await (const step of walkHistory(source, input.path)) {
    if ((more = versions.length === input.most)) break;
    versions.push(await toHistoryVersion(source, step, input.unit));
  }
  const hasAuditEvents = input.machine === undefined && /^(?:agents\/[^/]+\/)?$/.test(input.path);
  if (!hasAuditEvents || !isFleet(folder)) return { versions, deeds: [], more };
  const { listAuditEvents } = await import('./audit-events.ts');
  return { versions, ...(await listAuditEvents(source, folder, input.path, { versions, more }, input.most)) };
}
