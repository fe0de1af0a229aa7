// Checks, from the runtime's current config, whether it would run Steward's hook.
import fs from 'node:fs';
import { z } from 'zod';
import {
  NEVER_FIRED,
  NOT_CONNECTED,
  type Hindrance,
  type HookReport,
} from '../../../shared/documents/preflight/enforcement.ts';
import type { Profile } from '../../../shared/runtimes/common/boot/boot.ts';
import type { Host } from '../../../shared/runtimes/common/boot/host.ts';
import { Configs } from '../../../shared/runtimes/common/connect/configs.ts';
import { AGAIN, type Site } from '../../../shared/runtimes/common/connect/connector.ts';
import { CONNECTORS } from '../../../shared/runtimes/connectors.ts';
import type { Context } from '../../platform/context.ts';
import { explain } from '../../platform/disk/errors.ts';
import { readRecord } from '../../platform/disk/json.ts';
import type { Desk } from '../hook/desk.ts';
import type { Joined, Membership } from '../workspace/membership.ts';
import { hostFor } from '../workspace/setting.ts';
import { receiptsOn } from './expected.ts';
import { newsOn } from './gate.ts';

const connectionSchema = z.object({
  program: z.array(z.string()),
  stateFolder: z.string(),
  wereEmpty: z.array(z.string()),
});
export type Connection = z.infer<typeof connectionSchema>;

export const recordOn = (desk: Desk): Connection | undefined =>
  readRecord(connectionSchema, desk.file('connection.json'));

export const siteOf = (
  host: Host,
  { agent, setting }: Joined,
  { runtime, version }: Profile,
  { program, stateFolder }: Omit<Connection, 'wereEmpty'>,
): Site => ({
  agent,
  host,
  runtime,
  version,
  home: setting?.roots['@home'] ?? '',
  program,
  stateFolder,
});

export const noHookFor = ({ title }: Profile): Hindrance => ({
  kind: 'not-connected',
  message: `Steward has no hook for ${title}.`,
  next: 'Have the runtime run `steward preflight` before each action, and stop on exit 2.',
});

export function connectionOn(
  desk: Desk,
  host: Host,
  joined: Joined,
  profile: Profile,
): { hindrance?: Hindrance | undefined; seesPrompts: boolean } {
  const connector = CONNECTORS.get(profile.runtime);
  try {
    const record = recordOn(desk);
    if (!connector || !record) return { hindrance: connector ? NOT_CONNECTED : noHookFor(profile), seesPrompts: false };
    const [site, configs] = [siteOf(host, joined, profile, record), new Configs(host)];
    const gone = record.program.find((file) => !fs.existsSync(file));
    const hindrance = gone
      ? ({ kind: 'broken', message: `Its hook needs ${gone}, which is gone.`, ...AGAIN } as const)
      : connector.hindrance(configs, site);
    return { hindrance, seesPrompts: !hindrance && (connector.seesPrompts?.(configs, site) ?? false) };
  } catch (error) {
    return {
      hindrance: { kind: 'broken', message: explain(error).message, next: 'Mend that on its machine.' },
      seesPrompts: false,
    };
  }
}

export async function hookReport(
  context: Context,
  { desk }: Membership,
  joined: Joined,
  profile: Profile,
): Promise<HookReport> {
  const news = await newsOn(desk, context.now());
  const { hindrance, seesPrompts } = connectionOn(desk, hostFor(context, joined), joined, profile);
  return {
    ...news,
    hindrance: hindrance ?? (news.firedAt ? undefined : NEVER_FIRED),
    seesPrompts,
    receipts: receiptsOn(desk, context.now()),
  };
}
