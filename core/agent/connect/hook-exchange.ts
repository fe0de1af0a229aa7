// Sync's side of the spool, the folder that it shares with the hook: it writes the constraints there, and collects the events.
import fs from 'node:fs';
import { z } from 'zod';
import { truncate } from '../../../shared/base/text/format.ts';
import { DAY_MS } from '../../../shared/base/text/time.ts';
import {
  getConstraintFingerprint,
  hookReportSchema,
  hookStopSchema,
  type HookReport,
  type HookStop,
} from '../../../shared/documents/preflight/hook-report.ts';
import {
  getEnforcedConstraints,
  validateConstraints,
} from '../../../shared/documents/preflight/validate-constraints.ts';
import { maskPasswords } from '../../../shared/documents/secrets/command-line.ts';
import { getConstraintsText } from '../../../shared/sync/fleet/render.ts';
import { tryOrUndefined } from '../../platform/disk/errors.ts';
import { tryReadRecord, updateRecord } from '../../platform/disk/json.ts';
import { maskSecrets } from '../../platform/secrets/scan.ts';
import type { DeployedRules, HookSpool } from '../hook/spool.ts';
import type { SyncRound } from '../workspace/round.ts';

/** A "stop" is the record of an action that a constraint warned about, asked about or blocked. */
const MAX_STOPS = 200;
/** So that one constraint that an agent often breaks cannot push the other constraints' stops out of the report. */
const MAX_STOPS_PER_RULE = 20;
const MAX_ACTION_LENGTH = 400;

/** Runs in every round, so that any tampering with these files is undone. */
export function writeHookRules({ workspaceState: { spool }, enrollment, state, currentDeployment }: SyncRound): void {
  if (!currentDeployment && state.snapshot?.applied) return;
  const { approved = {}, number = 0, denyOnFailure } = currentDeployment ?? {};
  const { constraints } = validateConstraints(getConstraintsText(approved));
  const rules = getEnforcedConstraints(constraints, enrollment.agent);
  const deployedRules: DeployedRules = { deployment: number, workspace: enrollment.workspace, rules };
  updateRecord(spool.getPath('gate.json'), deployedRules);
  // This setting has its own file, because it matters most when the file of constraints is damaged.
  updateRecord(spool.getPath('deny-on-failure'), denyOnFailure ? {} : undefined);
}

/** Masks before it shortens, because half a secret is not recognised. Drops matched words that are not in the masked action. */
async function redactStop(stop: HookStop): Promise<HookStop> {
  const action = maskPasswords(await maskSecrets(stop.action));
  const matched = stop.matched.filter((word) => action.includes(word)).slice(0, 20);
  return { ...stop, action: truncate(action, MAX_ACTION_LENGTH), matched };
}

/** Also deletes the stops that are too old to fit in the report. */
async function collectStops(spool: HookSpool): Promise<HookStop[]> {
  const stops: HookStop[] = [];
  for (const file of spool.listQueue('stops').toSorted().toReversed()) {
    const stop = stops.length < MAX_STOPS ? tryReadRecord(hookStopSchema, file) : undefined;
    const hasRoom = (title: string): boolean =>
      stops.filter(({ rules }) => rules.includes(title)).length < MAX_STOPS_PER_RULE;
    if (stop?.rules.some(hasRoom)) stops.push(await redactStop(stop));
    else fs.rmSync(file, { force: true });
  }
  return stops;
}

export async function readHookReport(
  spool: HookSpool,
  now: Date,
): Promise<Pick<HookReport, 'rules' | 'firedAt' | 'failure' | 'stops'>> {
  for (const file of [...spool.listQueue('approvals'), ...spool.listQueue('sessions')]) {
    const age = now.getTime() - (fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0);
    if (age > DAY_MS) fs.rmSync(file, { force: true });
  }
  const failure = tryReadRecord(hookReportSchema.shape.failure, spool.getPath('failure.json'));
  return {
    rules: tryOrUndefined(() => spool.deployedRules.rules.map(getConstraintFingerprint)) ?? [],
    firedAt: tryReadRecord(z.object({ time: z.iso.datetime() }), spool.getPath('fired.json'))?.time,
    failure: failure && now.getTime() - Date.parse(failure.time) < DAY_MS ? failure : undefined,
    stops: await collectStops(spool),
  };
}
