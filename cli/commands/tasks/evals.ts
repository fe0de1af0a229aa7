import type { Command } from 'commander';
import { isSameTitle } from '../../../shared/base/text/wording.ts';
import { KIND_WORDS, kindOf, USUAL } from '../../../shared/documents/evals/eval.ts';
import { parseEval } from '../../../shared/sync/fleet/config.ts';
import { inFleet } from '../../common/options.ts';
import { define, defineGroup } from '../../common/run.ts';
import { table } from '../../output.ts';

export function addEvalsCommands(program: Command): void {
  const group = defineGroup(program, 'evals', 'the fleet’s evals, in steward.yaml', 'steward evals list');

  define(
    inFleet(group.command('list')).description('all of them; `steward status AGENT` has their results'),
    'steward evals list',
    async (run) => {
      const result = await run.call('evals.list', { root: run.root });
      const rows = result.evals.map((it) => [
        it.name,
        it.rank,
        KIND_WORDS[kindOf(it)],
        it.agents?.join(', ') ?? 'all',
        `every ${it.every ?? USUAL.every}`,
      ]);
      return { json: result, lines: table(rows), ifEmpty: 'There is none. Add one with `steward evals set`.' };
    },
  );

  define(
    inFleet(group.command('set'))
      .description('add an eval, or replace the one of that name')
      .argument('<eval>', 'in YAML or JSON, as in steward.yaml')
      .option('--replaces <name>', 'the eval that this one renames; its tasks follow'),
    `steward evals set '{ name: Knows the payroll day, run: [ask-ops], question: When is payroll?, expect: ["25"] }'`,
    async (run, text: string, options: { replaces?: string }) => {
      const it = parseEval(text);
      const replaces =
        options.replaces ??
        (await run.call('evals.list', { root: run.root })).evals.find(({ name }) => isSameTitle(name, it.name))?.name;
      return {
        json: await run.call('evals.set', { root: run.root, eval: it, replaces }),
        lines: ['It runs from the next `steward deploy`, on the machines that allow evals.'],
      };
    },
  );

  define(
    inFleet(group.command('remove')).description('take an eval out').argument('<name>', 'the eval’s'),
    'steward evals remove "Knows the payroll day"',
    async (run, name: string) => ({
      json: await run.call('evals.remove', { root: run.root, name }),
      lines: ['It stops running with the next `steward deploy`.'],
    }),
  );
}
