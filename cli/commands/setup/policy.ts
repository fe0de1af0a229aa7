import { Argument } from 'commander';
import { groupBy } from '../../../shared/base/collections.ts';
import { StewardError } from '../../../shared/base/errors.ts';
import type { Policy } from '../../../shared/base/paths/file-kinds.ts';
import { describeReach } from '../../../shared/preview/boot/reach.ts';
import { MEMORY_MODES, type MemoryMode } from '../../../shared/sync/fleet/config.ts';
import { resolveNameCase } from '../../../shared/sync/fleet/file-references.ts';
import { createPolicyMatcher, LOCK_TIMING, POLICY_LABELS, policySchema } from '../../../shared/sync/fleet/policies.ts';
import { MEMORY_MODE_LABELS } from '../../../shared/sync/protocol/guard.ts';
import type { CliCommand } from '../../common/command.ts';
import { formatTable, indent } from '../../common/output.ts';

export function addPolicyCommands(program: CliCommand): void {
  program
    .fleetCommand('policy')
    .description('Show or set how an agent’s edits to a file are treated.')
    .argument('<agent>', 'the agent')
    .argument('[file]', 'a path in the workspace, or a glob')
    .addArgument(new Argument('[policy]', 'the new policy').choices(policySchema.options))
    .example('steward policy ops TOOLS.md locked')
    .handle(async (run, agent: string, path: string | undefined, policy: Policy | undefined) => {
      if (path !== undefined && policy) {
        const result = await run.call('review.setPolicy', { root: run.root, agents: [agent], path, policy });
        const { files } = await run.call('review.policies', { root: run.root, agent });
        const matchingPaths = files.map((file) => file.path).filter(createPolicyMatcher(path));
        return {
          json: result,
          warnings: matchingPaths.length === 0 && `${agent} has no file called ${path} yet.`,
          lines: `${agent}’s ${resolveNameCase(matchingPaths, path) ?? path} has the policy "${policy}". ${POLICY_LABELS[policy].meaning} ${LOCK_TIMING}`,
        };
      }
      const all = await run.call('review.policies', { root: run.root, agent });
      const files = all.files.filter((file) => path === undefined || createPolicyMatcher(path)(file.path));
      if (path !== undefined && files.length === 0)
        throw new StewardError(
          'missing',
          `${agent} has no file called ${path}.`,
          `\`steward policy ${agent}\` lists them.`,
        );
      const lines = [...groupBy(files, describeReach)].map(([reach, own]) => [
        reach,
        indent(formatTable(own.map((file) => [file.policy, file.path]))),
      ]);
      return { json: { files }, lines };
    });

  program
    .fleetCommand('memory')
    .description('Choose how edits reach OpenClaw’s protected memory files. Without a mode, it explains both.')
    .argument('<agent>', 'the agent')
    .addArgument(new Argument('[mode]', 'the new mode').choices(MEMORY_MODES))
    .example('steward memory ops approved-only')
    .handle(async (run, agent: string, mode: MemoryMode | undefined) => {
      const result = await run.call('sync.memoryMode', { root: run.root, agent, mode });
      const explanations = (mode ? [mode] : MEMORY_MODES).map((each) => {
        const { label, meaning } = MEMORY_MODE_LABELS[each];
        return ['', `${each}: ${label}`, indent(meaning)];
      });
      const state = `${agent} is set to ${result.mode}${mode ? ', from the next deployment' : ''}.`;
      return { json: result, lines: [state, explanations] };
    });
}
