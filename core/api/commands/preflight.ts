import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { StewardError } from '../../../shared/base/errors.ts';
import { CONSTRAINTS_FILE } from '../../../shared/base/paths/fleet-layout.ts';
import { severityOf, type Severity } from '../../../shared/documents/constraints/constraint.ts';
import type { Action } from '../../../shared/documents/preflight/action.ts';
import { toolAction } from '../../../shared/documents/preflight/examples.ts';
import { brokenCheck } from '../../../shared/documents/preflight/reasons.ts';
import { matchedWords, type Verdict } from '../../../shared/documents/preflight/verdict.ts';
import { agentConfig } from '../../../shared/sync/fleet/config.ts';
import { askedName, grantedName } from '../../agent/hook/approvals.ts';
import { actionWords, check, noteFailure, noteStop } from '../../agent/hook/check.ts';
import { Desk } from '../../agent/hook/desk.ts';
import { notJoined } from '../../agent/hook/hook.ts';
import { rulesInFile } from '../../agent/hook/rules-file.ts';
import { joinedAt } from '../../agent/sync/join.ts';
import { Fleet } from '../../fleet/repository/fleet.ts';
import type { Context } from '../../platform/context.ts';
import { orNothing } from '../../platform/disk/errors.ts';
import { existingFolder } from '../../platform/disk/folder.ts';
import { isFleet } from '../../platform/disk/is-fleet.ts';
import { readRecord } from '../../platform/disk/json.ts';
import { command } from './command.ts';

const optional = z.string().optional();

const preflightInput = z.object({
  workspace: z.string(),
  /** Where relative paths start. By default the workspace. */
  cwd: optional,
  command: optional,
  paths: z.array(z.string()).optional(),
  /** A tool's name, and perhaps its arguments as JSON. */
  tool: optional,
  action: optional,
  constraints: optional,
  agent: optional,
});

interface Preflight {
  readonly verdict: Verdict['verdict'];
  readonly constraints: readonly { title: string; reason: string; severity: Severity; matched: string[] }[];
  /** Why the check itself broke, if it did. */
  readonly failure?: string;
}

function actionFrom(input: z.infer<typeof preflightInput>): Action {
  const call = input.tool === undefined ? {} : toolAction(input.tool);
  const paths = [...(call.paths ?? []), ...(input.paths ?? [])];
  if ([input.command, input.tool, input.action, paths[0]].every((each) => each === undefined))
    throw new StewardError('invalid', 'There is no action to check.', 'Give --command, --path, --tool or --action.');
  const effect = call.effect ?? (input.tool === undefined && paths.length > 0 ? 'write' : undefined);
  return { ...call, command: input.command ?? call.command, paths, effect, words: input.action };
}

const resultOf = ({ verdict, matches }: Verdict): Preflight => ({
  verdict,
  constraints: matches.map((match) => ({
    title: match.rule.title,
    reason: match.rule.reason,
    severity: severityOf(match.rule),
    matched: matchedWords(match),
  })),
});

export async function preflight(context: Context, input: z.infer<typeof preflightInput>): Promise<Preflight> {
  const [action, folder] = [actionFrom(input), existingFolder(input.workspace)];
  const place = { cwd: input.cwd ?? folder, workspace: folder, home: context.userHome };
  const desk = Desk.around(context.stateFolder, folder);

  if (input.constraints !== undefined) {
    const agent = input.agent ?? orNothing(() => joinedAt(context, folder).joined.agent);
    return resultOf(await check(rulesInFile(input.constraints, agent), action, place));
  }
  if (isFleet(folder)) {
    if (input.agent !== undefined) agentConfig(Fleet.read(context, folder).config, input.agent);
    const file = path.join(folder, CONSTRAINTS_FILE);
    return resultOf(await check(fs.existsSync(file) ? rulesInFile(file, input.agent) : [], action, place));
  }
  if (!desk) throw notJoined(folder);
  try {
    const { rules, workspace } = desk.gate;
    const found = await check(rules, action, { ...place, workspace });
    if (found.verdict === 'allow')
      desk.record(context.now(), { kind: 'preflight', outcome: 'allow', action: actionWords(action), rules: [] });
    else noteStop(desk, action, found, found.verdict, context.now());
    return resultOf(found);
  } catch (error) {
    const { cause, denied } = noteFailure(desk, error, context.now());
    return { verdict: denied ? 'block' : 'allow', constraints: [], failure: denied ? brokenCheck(cause) : cause };
  }
}

const askedSchema = z.object({
  id: z.string(),
  time: z.string(),
  action: z.string(),
  cwd: z.string(),
  rules: z.array(z.string()),
});

export const preflightCommands = {
  'preflight.check': command(preflightInput, preflight),

  /** With no id it only lists the actions that wait. */
  'preflight.approve': command(z.object({ workspace: z.string(), id: optional }), (context, { workspace, id }) => {
    const { desk } = joinedAt(context, workspace).membership;
    const waiting = desk
      .filesIn('approvals')
      .flatMap((file) => orNothing(() => readRecord(askedSchema, file)) ?? [])
      .toSorted((a, b) => b.time.localeCompare(a.time));
    const approved = waiting.find((each) => each.id === id);
    if (id !== undefined && !approved)
      throw new StewardError(
        'missing',
        `No action waits under "${id}".`,
        '`steward agent approve` lists those that do.',
      );
    if (approved) {
      desk.note(grantedName(approved.id), {});
      fs.rmSync(desk.file(askedName(approved.id)), { force: true });
    }
    return { approved: approved ?? null, waiting: waiting.filter((each) => each !== approved) };
  }),
};
