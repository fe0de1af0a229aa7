// Checks, from the runtime's current config, whether it would run Steward's hook.
import fs from 'node:fs';
import { z } from 'zod';
import {
  HOOK_NEVER_FIRED,
  HOOK_NOT_CONNECTED,
  type HookProblem,
  type HookReport,
} from '../../../shared/documents/preflight/hook-report.ts';
import type { Profile } from '../../../shared/runtimes/common/boot/boot.ts';
import type { Host } from '../../../shared/runtimes/common/boot/host.ts';
import { ConfigEditor } from '../../../shared/runtimes/common/connect/config-editor.ts';
import { RECONNECT_HINT, type ConnectTarget } from '../../../shared/runtimes/common/connect/connector.ts';
import { CONNECTORS } from '../../../shared/runtimes/connectors.ts';
import type { Context } from '../../platform/context.ts';
import { explainError } from '../../platform/disk/errors.ts';
import { readRecord } from '../../platform/disk/json.ts';
import type { HookSpool } from '../hook/spool.ts';
import { getEnrolledHost } from '../workspace/runtime-setup.ts';
import type { Enrollment, WorkspaceState } from '../workspace/workspace-state.ts';
import { collectReceipts } from './expected-prompt.ts';
import { readHookReport } from './hook-exchange.ts';

const connectionSchema = z.object({
  program: z.array(z.string()),
  stateFolder: z.string(),
  /** The config sections that were empty before `connect`, which `disconnect` must leave empty instead of deleting. */
  wereEmpty: z.array(z.string()),
});
export type HookConnection = z.infer<typeof connectionSchema>;

export const readConnection = (spool: HookSpool): HookConnection | undefined =>
  readRecord(connectionSchema, spool.getPath('connection.json'));

export const getConnectTarget = (
  host: Host,
  { agent, setting: runtimeSetup }: Enrollment,
  { runtime, version }: Profile,
  { program, stateFolder }: Omit<HookConnection, 'wereEmpty'>,
): ConnectTarget => ({ agent, host, runtime, version, home: runtimeSetup?.roots['@home'] ?? '', program, stateFolder });

export const createNoHookProblem = ({ title }: Profile): HookProblem => ({
  kind: 'not-connected',
  message: `Steward has no hook for ${title}.`,
  next: 'Set up the runtime to run `steward preflight` before each action, and to stop if it exits with 2.',
});

export function checkConnection(
  spool: HookSpool,
  host: Host,
  enrollment: Enrollment,
  profile: Profile,
): { problem?: HookProblem | undefined; seesPrompts: boolean; addsContext?: boolean | undefined } {
  const connector = CONNECTORS.get(profile.runtime);
  try {
    const record = readConnection(spool);
    if (!connector || !record)
      return { problem: connector ? HOOK_NOT_CONNECTED : createNoHookProblem(profile), seesPrompts: false };
    const [target, configs] = [getConnectTarget(host, enrollment, profile, record), new ConfigEditor(host)];
    const missingFile = record.program.find((file) => !fs.existsSync(file));
    const problem: HookProblem | undefined = missingFile
      ? { kind: 'broken', message: `Its hook needs ${missingFile}, which no longer exists.`, ...RECONNECT_HINT }
      : connector.findProblem(configs, target);
    return {
      problem,
      seesPrompts: !problem && (connector.seesPrompts?.(configs, target) ?? false),
      addsContext: !problem && connector.addsContext?.(configs, target),
    };
  } catch (error) {
    const { message } = explainError(error);
    return { problem: { kind: 'broken', message, next: 'Fix that on the agent’s machine.' }, seesPrompts: false };
  }
}

export async function buildHookReport(
  context: Context,
  { spool }: WorkspaceState,
  enrollment: Enrollment,
  profile: Profile,
): Promise<HookReport> {
  const events = await readHookReport(spool, context.now());
  const { problem, seesPrompts, addsContext } = checkConnection(
    spool,
    getEnrolledHost(context, enrollment),
    enrollment,
    profile,
  );
  return {
    ...events,
    hindrance: problem ?? (events.firedAt ? undefined : HOOK_NEVER_FIRED),
    seesPrompts,
    addsContext,
    receipts: collectReceipts(spool, context.now()),
  };
}
