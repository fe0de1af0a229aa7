import { isMap, isScalar, isSeq, visit, type Document } from 'yaml';
import { z } from 'zod';
import { assertDefined, StewardError, toProblem, type Problem } from '../../base/errors.ts';
import { LIMITS } from '../../base/limits.ts';
import { AGENT_NAME_HINT, AGENT_NAME_PATTERN } from '../../base/paths/fleet-layout.ts';
import { escapesFolder, findCaseCollision } from '../../base/paths/path-rules.ts';
import { collapseSpaces, formatNumber } from '../../base/text/format.ts';
import { EVAL_TEXT_FIELDS, evalConfigSchema, isEvalForAgent, type Eval } from '../../documents/evals/eval.ts';
import { customProfileSchema } from '../../runtimes/custom/schema.ts';
import { DEFAULT_RUNTIME, getProfile, RUNTIMES, type RuntimeSpec } from '../../runtimes/runtimes.ts';
import { BLOCK_MODES } from '../boot-block/block.ts';
import { createOffsetError, findKeyOffset, normalizeYaml, parseYamlDocument, toPlainValue } from './config-yaml.ts';
import { pinSchema } from './pin.ts';
import { policySchema } from './policies.ts';
import { standingRuleSchema } from './standing-rule.ts';
import { alertSettingsSchema } from './thresholds.ts';

const FLEET_FORMAT = 1;
/** Tools that write YAML often put a number in quotes. */
const formatSchema = z.union([z.number(), z.string().regex(/^\d+$/).transform(Number)]);

/** YAML reads a key with nothing after it as null. */
const orEmpty = <T extends z.ZodType>(schema: T): z.ZodPreprocess<T> => z.preprocess((value) => value ?? {}, schema);
const optionalText = z
  .string()
  .nullish()
  .transform((text) => text || undefined);

const costSchema = z.strictObject({
  /** The price of a million input tokens, in any currency. */
  price: z.number().nonnegative().optional(),
  startsPerDay: z.number().nonnegative().optional(),
});
export type CostRates = z.infer<typeof costSchema>;

/** How an edit reaches a memory file that OpenClaw protects from other writers. See `MEMORY_MODE_LABELS`. */
export const MEMORY_MODES = ['agent-edits', 'approved-only'] as const;
export type MemoryMode = (typeof MEMORY_MODES)[number];

export const ON_FAILURE_MODES = ['allow', 'deny'] as const;

const workspaceGlobSchema = z
  .string()
  .min(1)
  .refine((glob) => !escapesFolder(glob), 'a path here must stay inside the workspace.');

const ruleListSchema = z.preprocess((value) => value ?? undefined, z.array(standingRuleSchema).optional()).optional();

const agentSchema = z.strictObject({
  runtime: z.string().default(DEFAULT_RUNTIME),
  remote: optionalText,
  policies: orEmpty(z.record(z.string().min(1), policySchema)),
  paths: z.array(workspaceGlobSchema).default([]),
  pins: z.preprocess((value) => value ?? [], z.array(pinSchema)),
  standingRules: ruleListSchema,
  declinedRules: ruleListSchema,
  cost: orEmpty(costSchema),
  memory: z.enum(MEMORY_MODES).optional(),
  unsearched: z.array(z.string().min(1)).optional(),
});
export type AgentConfig = Omit<z.infer<typeof agentSchema>, 'runtime'> & {
  readonly runtime: RuntimeSpec;
  readonly falseAlarms?: readonly string[];
  readonly denyOnFailure?: true | undefined;
  readonly evals?: readonly Eval[];
  /** The other agents on its remote. */
  readonly peers?: readonly string[];
};

export const configFileSchema = z.strictObject({
  format: formatSchema.pipe(z.literal(FLEET_FORMAT)),
  name: optionalText,
  remote: optionalText,
  agents: orEmpty(z.record(z.string().regex(AGENT_NAME_PATTERN), orEmpty(agentSchema))),
  boot: orEmpty(z.record(z.string(), z.enum(BLOCK_MODES))),
  profiles: orEmpty(z.record(z.string().regex(AGENT_NAME_PATTERN), customProfileSchema)),
  cost: orEmpty(costSchema),
  /** The ids of texts that look like secrets, but are not. */
  falseAlarms: z.preprocess((value) => value ?? [], z.array(z.string())),
  constraints: orEmpty(z.strictObject({ onFailure: z.enum(ON_FAILURE_MODES).optional() })),
  evals: z.preprocess((value) => value ?? [], z.array(evalConfigSchema)),
  alerts: orEmpty(alertSettingsSchema),
});
type ConfigFile = z.infer<typeof configFileSchema>;

/** Resolves `NAME[@VERSION]` to a custom profile or a built-in runtime. Throws if it is neither. */
export function resolveRuntimeSpec({ profiles }: Pick<ConfigFile, 'profiles'>, spec: string): RuntimeSpec {
  const profile = Object.hasOwn(profiles, spec) ? profiles[spec] : undefined;
  if (profile) return { ...profile, name: spec };
  getProfile(spec);
  return spec;
}

const configSchema = configFileSchema.transform((file, context) => {
  const addIssue = (path: (string | number)[], message: string): void =>
    void context.issues.push({ code: 'custom', input: file, path, message });
  for (const { name } of RUNTIMES.filter((runtime) => runtime.name in file.profiles))
    addIssue(['profiles', name], `"${name}" is a built-in runtime, so a custom profile needs another name.`);
  const evalNames = new Set<string>();
  file.evals.forEach(({ name }, at) => {
    const normalized = collapseSpaces(name).toLowerCase();
    if (evalNames.has(normalized)) addIssue(['evals', at], `There is already an eval called "${name}".`);
    evalNames.add(normalized);
  });
  const names = Object.keys(file.agents);
  if (names.length > LIMITS.agents) {
    addIssue(
      ['agents', assertDefined(names[LIMITS.agents])],
      `A fleet can have at most ${formatNumber(LIMITS.agents)} agents.`,
    );
    return z.NEVER;
  }
  // Each name is also a folder and a git ref. Names such as `Ops` and `ops` would collide on a case-insensitive disk.
  const collision = findCaseCollision(names);
  if (collision)
    addIssue(['agents', collision[1]], `"${collision[1]}" differs from the agent "${collision[0]}" only in case.`);
  const getRemote = (name: string): string | undefined => file.agents[name]?.remote ?? file.remote;
  const agents: Record<string, AgentConfig> = {};
  for (const [name, agent] of Object.entries(file.agents)) {
    try {
      agents[name] = {
        ...agent,
        runtime: resolveRuntimeSpec(file, agent.runtime),
        falseAlarms: file.falseAlarms,
        denyOnFailure: file.constraints.onFailure === 'deny' || undefined,
        cost: { ...file.cost, ...agent.cost },
        evals: file.evals.filter((each) => isEvalForAgent(each, name)),
        peers: names.filter((other) => other !== name && getRemote(other) === getRemote(name)),
      };
    } catch (error) {
      addIssue(['agents', name, 'runtime'], `${toProblem(error).message} ${toProblem(error).next}`);
    }
  }
  return { ...file, agents };
});
export type FleetConfig = z.infer<typeof configSchema>;

function describeIssue(issue: z.core.$ZodIssue): { path: PropertyKey[]; cause: string } {
  const { path } = issue;
  if (issue.code === 'unrecognized_keys')
    return { path: [...path, issue.keys[0] ?? ''], cause: `"${issue.keys[0]}" is not a setting that Steward knows.` };
  if (issue.code === 'invalid_key')
    return { path, cause: `"${String(path.at(-1))}" cannot be used as a name. ${AGENT_NAME_HINT}` };
  if (issue.code === 'custom') return { path, cause: issue.message };
  if (path.length === 0 || path[0] === 'format')
    return { path, cause: `the file must be a set of settings that has "format: ${FLEET_FORMAT}".` };
  return { path, cause: `${path.join('.')} is not valid. ${issue.message.replace(/\.$/, '')}.` };
}

export function parseConfigDocument(source: string): { document: Document; config: FleetConfig } {
  const text = normalizeYaml(source);
  const document = parseYamlDocument(text);

  const format = formatSchema.safeParse(document.get('format')).data ?? 0;
  if (format > FLEET_FORMAT) {
    throw new StewardError(
      'refused',
      `This fleet is in format ${format}, but this version of Steward reads only format ${FLEET_FORMAT}.`,
      'Update Steward. The fleet was not changed.',
    );
  }
  // People do not quote headings, or pinned or expected text, and YAML would read `1.10` as a number.
  const keepAsText = (node: unknown): void => {
    if (isScalar(node) && typeof node.value !== 'string') node.value = node.source;
  };
  visit(document, {
    Pair(_, { key, value: words }) {
      if (isScalar(key) && ['text', 'section', 'heading'].includes(String(key.value))) keepAsText(words);
    },
  });
  const evals = document.get('evals');
  const evalMaps = isSeq(evals) ? evals.items.filter(isMap) : [];
  for (const node of evalMaps.flatMap((each) => EVAL_TEXT_FIELDS.map((field) => each.get(field, true))))
    for (const item of isSeq(node) ? node.items : [node]) keepAsText(item);
  const result = configSchema.safeParse(toPlainValue(document, text));
  if (result.success) return { document, config: result.data };
  const { path, cause } = result.error.issues.map(describeIssue)[0] ?? { path: [], cause: 'it cannot be read.' };
  throw createOffsetError(text, findKeyOffset(document, path), cause);
}

export const parseConfig = (text: string): FleetConfig => parseConfigDocument(text).config;

export function findConfigProblem(text: string): Problem | undefined {
  try {
    parseConfigDocument(text);
    return undefined;
  } catch (error) {
    return toProblem(error);
  }
}

/** Parses a single eval, written as in steward.yaml. */
export function parseEval(text: string): Eval {
  try {
    const yaml = `format: ${FLEET_FORMAT}\nevals:\n  - ${text.trim().replaceAll('\n', '\n    ')}`;
    return assertDefined(parseConfig(yaml).evals[0]);
  } catch (error) {
    throw new StewardError(
      'invalid',
      toProblem(error).message.replace(/^.*?: (?:evals\.0\.)?/, 'That is not a valid eval: '),
      'Write it as in steward.yaml, between braces.',
    );
  }
}

export function getAgentConfig(config: FleetConfig, name: string): AgentConfig {
  const agent = Object.hasOwn(config.agents, name) ? config.agents[name] : undefined;
  if (agent) return agent;
  const names = Object.keys(config.agents);
  throw new StewardError(
    'missing',
    `This fleet has no agent called "${name}".`,
    names.length > 0 ? `Its agents are: ${names.join(', ')}.` : 'Add one first, with `steward add NAME`.',
  );
}

export const STARTER_CONFIG = `# The fleet's settings. Steward keeps your comments and order when it edits this file.
format: ${FLEET_FORMAT}
`;
