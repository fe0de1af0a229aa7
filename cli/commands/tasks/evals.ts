import { isSameTitle } from '../../../shared/base/text/format.ts';
import { DEFAULT_EVAL_TIMING, EVAL_KIND_LABELS, getEvalKind } from '../../../shared/documents/evals/eval.ts';
import { parseEval } from '../../../shared/sync/fleet/config.ts';
import type { CliCommand } from '../../common/command.ts';
import { formatTable } from '../../common/output.ts';

export function addEvalsCommands(program: CliCommand): void {
  const group = program.parentCommand('evals', 'the fleet’s evals, in steward.yaml', 'steward evals list');

  group
    .fleetCommand('list')
    .description('all of them; `steward status AGENT` has their results')
    .example('steward evals list')
    .handle(async (run) => {
      const result = await run.call('evals.list', { root: run.root });
      const rows = result.evals.map((it) => [
        it.name,
        it.rank,
        EVAL_KIND_LABELS[getEvalKind(it)],
        it.agents?.join(', ') ?? 'all',
        `every ${it.every ?? DEFAULT_EVAL_TIMING.every}`,
      ]);
      return { json: result, lines: formatTable(rows), ifEmpty: 'There is none. Add one with `steward evals set`.' };
    });

  group
    .fleetCommand('set')
    .description('add an eval, or replace the one of that name')
    .argument('<eval>', 'in YAML or JSON, as in steward.yaml')
    .option('--replaces <name>', 'the eval that this one renames; its tasks follow')
    .example(
      `steward evals set '{ name: Knows the payroll day, run: [ask-ops], question: When is payroll?, expect: ["25"] }'`,
    )
    .handle(async (run, text: string, options: { replaces?: string }) => {
      const it = parseEval(text);
      const replaces =
        options.replaces ??
        (await run.call('evals.list', { root: run.root })).evals.find(({ name }) => isSameTitle(name, it.name))?.name;
      return {
        json: await run.call('evals.set', { root: run.root, eval: it, replaces }),
        lines: ['It runs from the next `steward deploy`, on the machines that allow evals.'],
      };
    });

  group
    .fleetCommand('remove')
    .description('take an eval out')
    .argument('<name>', 'the eval’s')
    .example('steward evals remove "Knows the payroll day"')
    .handle(async (run, name: string) => ({
      json: await run.call('evals.remove', { root: run.root, name }),
      lines: ['It stops running with the next `steward deploy`.'],
    }));
}
