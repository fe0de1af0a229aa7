// Checks an action on request, for `steward preflight` and the MCP tool. The hook itself never loads this file.
import { z } from 'zod';
import { StewardError } from '../../../shared/base/errors.ts';
import { getSeverity, type BaseConstraint, type Severity } from '../../../shared/documents/constraints/constraint.ts';
import type { PlannedAction } from '../../../shared/documents/preflight/action.ts';
import { parseToolAction } from '../../../shared/documents/preflight/examples.ts';
import { formatCheckFailure } from '../../../shared/documents/preflight/messages.ts';
import { getMatchedWords, type Verdict } from '../../../shared/documents/preflight/verdict.ts';
import type { Context } from '../../platform/context.ts';
import { requireFolder } from '../../platform/disk/folder.ts';
import { checkAction, recordCheckFailure, recordVerdict } from './check.ts';
import { createNotJoinedError } from './hook.ts';
import { HookSpool } from './spool.ts';

const optionalText = z.string().optional();

export const preflightInput = z.object({
  workspace: z.string(),
  /** The base for relative paths. The default is the workspace. */
  cwd: optionalText,
  command: optionalText,
  paths: z.array(z.string()).optional(),
  /** A tool's name, optionally followed by its arguments as JSON. */
  tool: optionalText,
  action: optionalText,
});

interface PreflightResult {
  readonly verdict: Verdict['verdict'];
  readonly constraints: readonly { title: string; reason: string; severity: Severity; matched: string[] }[];
  /** The cause, if the check itself failed. */
  readonly failure?: string;
}

function buildAction(input: z.infer<typeof preflightInput>): PlannedAction {
  const call = input.tool === undefined ? {} : parseToolAction(input.tool);
  const paths = [...(call.paths ?? []), ...(input.paths ?? [])];
  if ([input.command, input.tool, input.action, paths[0]].every((each) => each === undefined))
    throw new StewardError('invalid', 'There is no action to check.', 'Give --command, --path, --tool or --action.');
  const effect = call.effect ?? (input.tool === undefined && paths.length > 0 ? 'write' : undefined);
  return { ...call, command: input.command ?? call.command, paths, effect, words: input.action };
}

const toPreflightResult = ({ verdict, matches }: Verdict): PreflightResult => ({
  verdict,
  constraints: matches.map((match) => ({
    title: match.constraint.title,
    reason: match.constraint.reason,
    severity: getSeverity(match.constraint),
    matched: getMatchedWords(match),
  })),
});

/** Uses the constraints that `readRules` returns, or else the deployed ones. Only a check against the deployed ones is recorded. */
export async function runPreflight(
  context: Context,
  input: z.infer<typeof preflightInput>,
  readRules?: (folder: string) => readonly BaseConstraint[] | undefined,
): Promise<PreflightResult> {
  const [action, folder] = [buildAction(input), requireFolder(input.workspace)];
  const location = { cwd: input.cwd ?? folder, workspace: folder, home: context.userHome };
  const givenRules = readRules?.(folder);
  if (givenRules) return toPreflightResult(await checkAction(givenRules, action, location));

  const spool = HookSpool.find(context.stateFolder, folder);
  if (!spool) throw createNotJoinedError(folder);
  try {
    const { rules, workspace } = spool.deployedRules;
    const result = await checkAction(rules, action, { ...location, workspace });
    recordVerdict(spool, action, result, result.verdict, context.now());
    return toPreflightResult(result);
  } catch (error) {
    const { cause, denied } = recordCheckFailure(spool, error, context.now());
    if (denied) return { verdict: 'block', constraints: [], failure: formatCheckFailure(cause) };
    return { verdict: 'allow', constraints: [], failure: cause };
  }
}
