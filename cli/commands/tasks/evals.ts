import { isSameTitle } from '../../../shared/base/text/format.ts';
import { DEFAULT_EVAL_TIMING, EVAL_KIND_LABELS, getEvalKind } from '../../../shared/documents/evals/eval.ts';
import { parseEval } from '../../../shared/sync/fleet/config.ts';
import type { CliCommand } from '../../common/command.ts';
import { formatTable } from '../../common/output.ts';

export function addEvalsCommands(program: CliCommand): void {
  const group = program.parentCommand('evals', 'List and edit the evals in steward.yaml.', 'steward evals list');

  group
    .fleetCommand('list')
    .description('List all evals. `steward status AGENT` shows their results.')
    .example('steward evals list')
    .handle(async (run) => {
      const result = await run.call('evals.list', { root: run.root });
      const rows = result.evals.map((each) => [
        each.name,
        each.rank,
        EVAL_KIND_LABELS[getEvalKind(each)],
        each.agents?.join(', ') ?? 'all',
        `every ${each.every ?? DEFAULT_EVAL_TIMING.every}`,
      ]);
      const ifEmpty = 'There are no evals. Add one with `steward evals set`.';
      return { json: result, lines: formatTable(rows), ifEmpty };
    });

  group
    .fleetCommand('set')
    .description('Add an eval, or replace the one with the same name.')
    .argument('<eval>', 'in YAML or JSON, as in steward.yaml')
    .option('--replaces <name>', 'rename this eval, and update the tasks that refer to it')
    .example(
      `steward evals set '{ name: Knows the payroll day, run: [ask-ops], question: When is payroll?, expect: ["25"] }'`,
    )
    .handle(async (run, text: string, options: { replaces?: string }) => {
      const parsed = parseEval(text);
      const replaces =
        options.replaces ??
        (await run.call('evals.list', { root: run.root })).evals.find(({ name }) => isSameTitle(name, parsed.name))
          ?.name;
      return {
        json: await run.call('evals.set', { root: run.root, eval: parsed, replaces }),
        lines: 'Saved. After the next `steward deploy`, it runs on the machines that allow evals.',
      };
    });

  group
    .fleetCommand('remove')
    .description('Remove an eval.')
    .argument('<name>', 'the eval’s name')
    .example('steward evals remove "Knows the payroll day"')
    .handle(async (run, name: string) => ({
      json: await run.call('evals.remove', { root: run.root, name }),
      lines: 'Removed. It stops running after the next `steward deploy`.',
    }));
}
