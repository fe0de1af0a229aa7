// The keys of steward.yaml, read from its schema, and what each one means.
import { z } from 'zod';
import { configFileSchema } from '../../shared/sync/fleet/config.ts';

const PRICE = 'The price of a million input tokens, in any currency';
const STARTS = 'How many sessions the agent starts in a day';

/** In the order of the reference page. `*` is a name that the user chooses. */
export const KEY_DESCRIPTIONS = {
  format: 'The format of this file',
  name: 'The name shown in the app. By default, the name of the folder',
  remote: 'The remote: an HTTP(S) or SSH address, or the path of a bare repository',
  boot: 'How each file in `shared/` appears in the boot block',
  'boot.*':
    'With its full text, as a pointer, or not at all. `foundation.md` and `SOUL.md` default to `full`, and other files to `pointer`',
  cost: 'What previews use to estimate cost, for agents that have no values of their own',
  'cost.price': PRICE,
  'cost.startsPerDay': STARTS,
  constraints: 'Settings for the constraints in `shared/constraints.md`',
  'constraints.onFailure':
    'If the check crashes or times out, the action runs, unless this is `deny`. You get an alert in both cases',
  falseAlarms: 'The ids of texts that only look like secrets, from `steward secrets`. They sync unmasked',

  agents: 'The agents, by name',
  'agents.*': 'One agent. Its name may have letters, digits, `-` and `_`',
  'agents.*.runtime': '`NAME`, `NAME@VERSION`, or the name of one of your `profiles`',
  'agents.*.remote': 'A separate remote for this agent, so that other agents cannot read its snapshots and deployments',
  'agents.*.policies': 'How the agent’s edits are treated, by path or glob',
  'agents.*.policies.*':
    '`locked`: the edit is reverted and held for you. `review`: it stays until you decide. `log`: it is recorded as a note',
  'agents.*.paths': 'Globs of more markdown files to sync. For a coding agent, they are under `@home/`',
  'agents.*.pins': 'Text that must reach the prompt. Each pin has either `text` or `section`',
  'agents.*.pins[].file': 'The file, as a path in the workspace',
  'agents.*.pins[].text': 'Pins the line that contains this text',
  'agents.*.pins[].section': 'Pins the section with this heading',
  'agents.*.pins[].sessions': 'The session kinds that must load it',
  'agents.*.standingRules':
    'Changes that each pull accepts without asking. `steward rule` lists, adds and revokes these rules',
  'agents.*.standingRules[].kind': '`number-updates`: lines in which only numbers, dates or times changed',
  'agents.*.standingRules[].file':
    'One of the agent’s own files, as a path in the workspace. Steward updates it when you rename the file in the app, or accept a rename',
  'agents.*.standingRules[].heading':
    'The heading directly above the lines, in any letter case. `DATE` in it, or a date such as 2026-04-25, matches every date',
  'agents.*.declinedRules': 'Rules that you declined or revoked. They do nothing, and are not offered again',
  'agents.*.declinedRules[].kind': 'As in `standingRules`',
  'agents.*.declinedRules[].file': 'As in `standingRules`',
  'agents.*.declinedRules[].heading': 'As in `standingRules`',
  'agents.*.cost': 'Replaces values of the fleet’s `cost` for this agent',
  'agents.*.cost.price': PRICE,
  'agents.*.cost.startsPerDay': STARTS,
  'agents.*.memory':
    'How your edits reach the memory files that OpenClaw protects. By default the agent makes them itself. `steward memory AGENT` explains both modes',
  'agents.*.unsearched': 'Paths or globs to leave out of the agent’s searches and briefings',

  evals: 'Tests that run on the agents’ machines. Each has either `run` or `file`',
  'evals[].name': 'A unique name',
  'evals[].rank': 'How important a failure is. `task` is the highest rank, and `health` the lowest',
  'evals[].agents': 'The agents that run it. By default, all',
  'evals[].run': 'The command whose output is checked: a program and its arguments. No shell is used',
  'evals[].file': 'A file in the workspace whose text is checked',
  'evals[].question': 'Passed to `run` in place of `{question}`, or as its last argument',
  'evals[].receive': 'A command that is repeated until it prints the `{nonce}` that `run` sent',
  'evals[].expect': 'Texts that the output must contain, in any letter case',
  'evals[].forbid': 'Texts that the output must not contain',
  'evals[].schema': 'A JSON Schema that the output must match',
  'evals[].validate': 'A command that gets the output on stdin, and must exit with 0',
  'evals[].every': 'How often it runs: at least `1m`, by default `6h`',
  'evals[].timeout': 'The time limit for all of its commands together: from `100ms` to `1h`, by default `60s`',

  alerts: 'When alerts are raised. A duration is written like `30m`, `2h` or `7d`. `off` turns an alert off',
  'alerts.stalled': 'A task has made no progress for this long',
  'alerts.silent': 'A machine has not synced for this long. An idle machine reports once an hour',
  'alerts.pickup': 'A machine has not applied a deployment for this long',
  'alerts.backlog': 'A message has waited for an agent for this long',
  'alerts.dailyCost': 'An agent cost more than this in 24 hours',
  'alerts.latency': 'An agent’s replies take longer than this',
  'alerts.inbox': 'A change has waited for you for this long',
  'alerts.stale': 'A status report that is older than this counts as unknown',
  'alerts.webhook': 'The Slack or Discord webhook to which `steward watch` sends alerts',

  profiles: 'Runtimes that Steward does not know, by name',
  'profiles.*': 'How one such runtime boots',
  'profiles.*.files': 'Paths or globs, in load order. The first file gets the boot block, so it cannot be a glob',
  'profiles.*.unit': 'What the limits count. `characters` are UTF-16 code units',
  'profiles.*.fileLimit': 'The size limit for one file',
  'profiles.*.totalLimit': 'The size limit for all files together',
  'profiles.*.cut': 'The part of a file that is lost when it is over the limit',
};

function listKeys(schema, path) {
  if (schema.items) return listKeys(schema.items, `${path}[]`);
  const children = schema.properties ?? (schema.additionalProperties?.type ? { '*': schema.additionalProperties } : {});
  return Object.entries(children).flatMap(([name, child]) => {
    const key = path ? `${path}.${name}` : name;
    return [[key, child], ...listKeys(child, key)];
  });
}

/** Each key, as in `agents.*.pins[].file`, with its JSON Schema. */
export const CONFIG_KEYS = new Map(listKeys(z.toJSONSchema(configFileSchema, { io: 'input' }), ''));
