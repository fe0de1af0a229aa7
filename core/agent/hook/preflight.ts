// Checks an action on request, for `steward preflight` and the MCP tool. The hook itself never loads this file.
import { z } from 'zod';
import { StewardError } from '../../../shared/base/errors.ts';
import { severityOf, type Rule, type Severity } from '../../../shared/documents/constraints/constraint.ts';
import type { Action } from '../../../shared/documents/preflight/action.ts';
import { toolAction } from '../../../shared/documents/preflight/examples.ts';
import { brokenCheck } from '../../../shared/documents/preflight/reasons.ts';
import { matchedWords, type Verdict } from '../../../shared/documents/preflight/verdict.ts';
import type { Context } from '../../platform/context.ts';
import { existingFolder } from '../../platform/disk/folder.ts';
import { actionWords, check, noteFailure, noteStop } from './check.ts';
import { Desk } from './desk.ts';
import { notJoined } from './hook.ts';

const optional = z.string().optional();

export const preflightInput = z.object({
  workspace: z.string(),
  /** Where relative paths start. By default the workspace. */
  cwd: optional,
  command: optional,
  paths: z.array(z.string()).optional(),
  /** A tool's name, and perhaps its arguments as JSON. */
  tool: optional,
  action: optional,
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

/** Uses the rules that `readRules` gives for the folder, or else the deployed ones. Only a check against those is recorded. */
export async function preflight(
  context: Context,
  input: z.infer<typeof preflightInput>,
  readRules?: (folder: string) => readonly Rule[] | undefined,
): Promise<Preflight> {
  const [action, folder] = [actionFrom(input), existingFolder(input.workspace)];
  const place = { cwd: input.cwd ?? folder, workspace: folder, home: context.userHome };
  const given = readRules?.(folder);
  if (given) return resultOf(await check(given, action, place));

  const desk = Desk.around(context.stateFolder, folder);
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
