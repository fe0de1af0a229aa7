// Sync's side of the hook's spool: it writes the rules there, and collects the hook's events.
import fs from 'node:fs';
import { z } from 'zod';
import { DAY_MS } from '../../../shared/base/text/time.ts';
import { clipped } from '../../../shared/base/text/wording.ts';
import { checkConstraints, rulesFor } from '../../../shared/documents/preflight/check-constraints.ts';
import {
  fingerprintOf,
  hookSchema,
  stopSchema,
  type HookReport,
  type Stop,
} from '../../../shared/documents/preflight/enforcement.ts';
import { withoutPasswords } from '../../../shared/documents/secrets/command-line.ts';
import { constraintsIn } from '../../../shared/sync/fleet/render.ts';
import { orNothing } from '../../platform/disk/errors.ts';
import { keepRecord, readRecord } from '../../platform/disk/json.ts';
import { withoutSecrets } from '../../platform/secrets/scan.ts';
import type { Desk, Gate } from '../hook/desk.ts';
import type { SyncRound } from '../workspace/round.ts';

const MOST_STOPS = 200;
/** Keeps one rule that an agent often breaks from pushing the other rules' stops out of the report. */
const MOST_STOPS_OF_A_RULE = 20;
const LONGEST_ACTION = 400;

/** Runs in every round, so that any tampering with these files is undone. */
export function writeGate({ membership: { desk }, joined: { agent, workspace }, state, inForce }: SyncRound): void {
  if (!inForce && state.snapshot?.applied) return;
  const { approved = {}, number = 0, denyOnFailure } = inForce ?? {};
  const { constraints } = checkConstraints(constraintsIn(approved));
  keepRecord(desk.file('gate.json'), {
    deployment: number,
    workspace,
    rules: rulesFor(constraints, agent),
  } satisfies Gate);
  // This setting has its own file, because it matters most when the rules file is damaged.
  keepRecord(desk.file('deny-on-failure'), denyOnFailure ? {} : undefined);
}

/** Masks before it shortens, because half a secret is not recognised. Drops matched words that are not in the masked action. */
async function told(stop: Stop): Promise<Stop> {
  const action = withoutPasswords(await withoutSecrets(stop.action));
  return {
    ...stop,
    action: clipped(action, LONGEST_ACTION),
    matched: stop.matched.filter((word) => action.includes(word)).slice(0, 20),
  };
}

/** Also deletes the stops that are too old to fit in the report. */
async function stopsOn(desk: Desk): Promise<Stop[]> {
  const stops: Stop[] = [];
  for (const file of desk.filesIn('stops').toSorted().toReversed()) {
    const stop = stops.length < MOST_STOPS ? orNothing(() => readRecord(stopSchema, file)) : undefined;
    const hasRoom = (title: string): boolean =>
      stops.filter(({ rules }) => rules.includes(title)).length < MOST_STOPS_OF_A_RULE;
    if (stop?.rules.some(hasRoom)) stops.push(await told(stop));
    else fs.rmSync(file, { force: true });
  }
  return stops;
}

export async function newsOn(
  desk: Desk,
  now: Date,
): Promise<Pick<HookReport, 'rules' | 'firedAt' | 'failure' | 'stops'>> {
  for (const file of [...desk.filesIn('approvals'), ...desk.filesIn('sessions')]) {
    const age = now.getTime() - (fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0);
    if (age > DAY_MS) fs.rmSync(file, { force: true });
  }
  const failure = orNothing(() => readRecord(hookSchema.shape.failure, desk.file('failure.json')));
  return {
    rules: orNothing(() => desk.gate.rules.map(fingerprintOf)) ?? [],
    firedAt: orNothing(() => readRecord(z.object({ time: z.iso.datetime() }), desk.file('fired.json')))?.time,
    failure: failure && now.getTime() - Date.parse(failure.time) < DAY_MS ? failure : undefined,
    stops: await stopsOn(desk),
  };
}
