// The definition of an eval in steward.yaml, and the results that a machine reports.
import { z } from 'zod';
import { assertDefined } from '../../base/errors.ts';
import { escapesFolder } from '../../base/paths/path-rules.ts';
import { shortHash } from '../../base/text/hash.ts';
import { DURATION_HINT, HOUR_MS, MINUTE_MS, parseDuration } from '../../base/text/time.ts';
import { quoteShellWord } from '../preflight/tools.ts';

/** From the highest to the lowest. */
export const EVAL_RANKS = ['task', 'process', 'channel', 'health'] as const;
export type EvalRank = (typeof EVAL_RANKS)[number];

export const EVAL_RANK_LABELS: Record<EvalRank, { readonly label: string; readonly meaning: string }> = {
  task: { label: 'Task', meaning: 'The agent gives the right answer or result' },
  process: { label: 'Process', meaning: 'The agent follows the right process' },
  channel: { label: 'Channel', meaning: 'Messages reach the agent' },
  health: { label: 'Health', meaning: 'The agent is running' },
};

export const [NONCE, QUESTION] = ['{nonce}', '{question}'];
export const DEFAULT_EVAL_TIMING = { every: '6h', timeout: '60s' } as const;

const toMs = (duration: string): number => assertDefined(parseDuration(duration));

const createDurationSchema = (minMs: number, maxMs: number, rangeMessage: string): z.ZodString =>
  z
    .string(DURATION_HINT)
    .refine((text) => parseDuration(text) !== undefined, { error: DURATION_HINT, abort: true })
    .refine((text) => toMs(text) >= minMs && toMs(text) <= maxMs, rangeMessage);

const commandSchema = z
  .array(
    z.string().refine((word) => !word.includes('\0'), 'An argument cannot contain a NUL character.'),
    'Write a command as a list, such as [ask-ops, When is payroll?]. It does not run in a shell',
  )
  .refine(([name]) => Boolean(name), 'A command must start with a program.');
const textListSchema = z.preprocess(
  (value) => (typeof value === 'string' ? [value] : value),
  z.array(z.string().min(1)),
);

/** Fields whose values must stay text, even if YAML would read them as numbers. */
export const EVAL_TEXT_FIELDS = ['name', 'run', 'receive', 'validate', 'expect', 'forbid', 'question'];

const evalShape = {
  name: z.string().trim().min(1).max(200),
  rank: z.enum(EVAL_RANKS).default('task'),
  /** The default is all agents. */
  agents: textListSchema.optional(),
  /** The output comes from this command, or else from `file` in the workspace. */
  run: commandSchema.optional(),
  file: z
    .string()
    .min(1)
    .refine((path) => !escapesFolder(path), 'The file must be inside the workspace.')
    .optional(),
  question: z.string().min(1).optional(),
  /** For a round trip: `run` sends a random code (the nonce), and this command is repeated until it prints that code. */
  receive: commandSchema.optional(),
  expect: textListSchema.optional(),
  forbid: textListSchema.optional(),
  schema: z.record(z.string(), z.unknown()).optional(),
  /** Gets the output on stdin, and must exit 0. */
  validate: commandSchema.optional(),
  every: createDurationSchema(MINUTE_MS, Infinity, 'An eval can run at most once a minute.').optional(),
  timeout: createDurationSchema(100, HOUR_MS, 'The time limit must be between 100ms and 1h.').optional(),
};

/** An eval in a deployment. */
export const evalSchema = z.object(evalShape);
export type Eval = z.infer<typeof evalSchema>;

export const hasNonce = ({ run = [], question = '' }: Eval): boolean =>
  [...run, question].some((word) => word.includes(NONCE));

/** Explains why an eval could never run, or could never fail. */
function findEvalProblem(definition: Eval): string | undefined {
  if ((definition.run === undefined) === (definition.file === undefined))
    return 'An eval needs either "run" or "file", but not both.';
  if (definition.file && (definition.question ?? definition.receive))
    return 'A question and a round trip need a command in "run".';
  if (definition.receive && !hasNonce(definition))
    return `A round trip must send ${NONCE}. Put it in the arguments of "run".`;
  const hasCheck =
    definition.expect?.length ||
    definition.forbid?.length ||
    definition.schema ||
    definition.validate ||
    hasNonce(definition);
  return definition.question && !hasCheck ? 'A question needs "expect", or any answer would pass.' : undefined;
}

/** An eval in steward.yaml, which is checked more strictly. */
export const evalConfigSchema = z.strictObject(evalShape).superRefine((definition, context) => {
  const message = findEvalProblem(definition);
  if (message) context.addIssue({ code: 'custom', message });
});

export const EVAL_KINDS = ['command', 'question', 'round-trip', 'output'] as const;
export type EvalKind = (typeof EVAL_KINDS)[number];

export const EVAL_KIND_LABELS: Record<EvalKind, string> = {
  command: 'Command',
  question: 'Golden question',
  'round-trip': 'Round trip',
  output: 'Output check',
};

export function getEvalKind(definition: Eval): EvalKind {
  if (definition.question) return 'question';
  if (hasNonce(definition)) return 'round-trip';
  return (definition.file ?? definition.schema ?? definition.validate) ? 'output' : 'command';
}

export const getEvalIntervalMs = ({ every = DEFAULT_EVAL_TIMING.every }: Eval): number => toMs(every);
export const getEvalTimeoutMs = ({ timeout = DEFAULT_EVAL_TIMING.timeout }: Eval): number => toMs(timeout);

export const isEvalForAgent = ({ agents }: Eval, agent: string): boolean =>
  !agents || agents.includes(agent) || agents.includes('all');

/** Changes whenever what the eval tests changes. A result counts only for the version that produced it. */
export const getEvalVersion = ({ run, file, question, receive, expect, forbid, schema, validate }: Eval): string =>
  shortHash(run, file, question, receive, expect, forbid, schema, validate);

/** When an eval ran, and the agent's setup at that time. */
const runContextSchema = z.object({
  time: z.iso.datetime(),
  deployment: z.number(),
  model: z.string().optional(),
  runtime: z.string().optional(),
});

const evalResultSchema = runContextSchema.extend({
  name: z.string(),
  version: z.string(),
  passed: z.boolean(),
  /** Why it failed, and the start of its output. */
  cause: z.string().optional(),
  output: z.string().optional(),
  ms: z.number(),
  /** Requested edits: the files that the agent had not edited yet, and the last deployment that was fully on disk. */
  owed: z.object({ files: z.array(z.string()), since: z.number() }).optional(),
  /** For an eval that used to pass: its last passing run and its first failing run. */
  regression: z.object({ passed: runContextSchema, failed: runContextSchema }).optional(),
  /** The claimed tasks that were waiting for this eval when it started. */
  claims: z.array(z.string()).optional(),
  /** Whether each recent run passed, oldest first. */
  runs: z.array(z.boolean()),
});
export type EvalResult = z.infer<typeof evalResultSchema>;

export const evalsReportSchema = z.object({ allowed: z.boolean(), results: z.array(evalResultSchema) });
export type EvalsReport = z.infer<typeof evalsReportSchema>;

export const findEvalResult = (definition: Eval, results: readonly EvalResult[]): EvalResult | undefined =>
  results.find(({ name, version }) => name === definition.name && version === getEvalVersion(definition));

const MAX_RECENT_RUNS = 30;

export function mergeEvalRun(
  last: EvalResult | undefined,
  run: Omit<EvalResult, 'regression' | 'runs' | 'owed'>,
  requestedFiles: readonly string[],
): EvalResult {
  // If the agent made a requested edit after the last pass, that pass does not cover the edit's deployment.
  const lastCovered = last?.owed?.files.some((file) => !requestedFiles.includes(file)) ? last.owed.since : undefined;
  const regression = last?.passed
    ? {
        passed: runContextSchema.parse({ ...last, deployment: lastCovered ?? last.deployment }),
        failed: runContextSchema.parse(run),
      }
    : last?.regression;
  const since = Math.max(0, Math.min(last?.owed?.since ?? last?.deployment ?? Infinity, run.deployment - 1));
  return {
    ...run,
    owed: requestedFiles.length > 0 ? { files: [...requestedFiles], since } : undefined,
    regression: run.passed ? undefined : regression,
    runs: [...(last?.runs ?? []), run.passed].slice(-MAX_RECENT_RUNS),
  };
}

/** For display only. The result is never executed. */
export const formatEvalCommand = (words: readonly string[] = []): string =>
  words.map((word) => (word === NONCE || word === QUESTION ? word : quoteShellWord(word))).join(' ');
