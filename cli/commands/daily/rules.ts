import { StewardError } from '../../../shared/base/errors.ts';
import { RULE_LIMITS } from '../../../shared/review/rules/labels.ts';
import type { CliCommand } from '../../common/command.ts';
import { formatRule, formatRuleList } from './format-rules.ts';

export function addRuleCommands(program: CliCommand): void {
  const group = program.parentCommand(
    'rule',
    'List, add and revoke standing rules. A rule accepts number and date updates under one heading, at each pull.',
    'steward rule list',
  );

  group
    .fleetCommand('list')
    .description('List the standing rules with what they have accepted, and the rules that are on offer.')
    .example('steward rule list')
    .handle(async (run) => {
      const result = await run.call('rules.list', { root: run.root });
      const ifEmpty =
        'There are no standing rules. Steward offers one when you keep accepting updates under one heading, and `steward rule add` adds one.';
      return { json: result, lines: formatRuleList(result), ifEmpty };
    });

  group
    .fleetCommand('add')
    .description(`Accept number and date updates under one heading from now on. ${RULE_LIMITS}`)
    .argument('<id|agent>', 'an id from `steward rule list`, or the agent’s name')
    .argument('[file]', 'the file’s path in the workspace')
    .argument('[heading]', 'the heading directly above the lines')
    .example('steward rule add ops HEARTBEAT.md "Test counts"')
    .handle(async (run, first: string, file: string | undefined, heading: string | undefined) => {
      if (file !== undefined && !heading?.trim())
        throw new StewardError('invalid', 'The heading is missing.', 'Give an id, or an agent, a file and a heading.');
      const rule =
        file !== undefined && heading ? { agent: first, kind: 'number-updates' as const, file, heading } : first;
      const result = await run.call('rules.add', { root: run.root, rule });
      return {
        json: result,
        lines: [`Added ${result.rule.id}  ${formatRule(result.rule)}`, `It applies from the next pull. ${RULE_LIMITS}`],
      };
    });

  const addStopCommand = (name: string, description: string, done: string): void =>
    group
      .fleetCommand(name)
      .description(description)
      .argument('<id>', 'from `steward rule list`')
      .example(`steward rule ${name} 5d1f0c9be372`)
      .handle(async (run, id: string) => {
        const result = await run.call('rules.revoke', { root: run.root, id });
        return {
          json: result,
          lines: [
            `${done} ${formatRule(result.rule)}`,
            'These updates ask for your decision, and the rule is not offered again.',
          ],
        };
      });
  addStopCommand('revoke', 'Revoke a standing rule. What it has accepted stays accepted.', 'Revoked for');
  addStopCommand('decline', 'Decline an offered rule for good.', 'Declined for');
}
