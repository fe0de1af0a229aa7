import { StewardError } from '../../../shared/base/errors.ts';
import { revealHiddenText } from '../../../shared/review/inbox/reveal-hidden.ts';
import type { CliCommand } from '../../common/command.ts';
import { formatLocalTime, indent } from '../../common/output.ts';

export function addUndoCommand(program: CliCommand): void {
  program
    .fleetCommand('undo')
    .description('Undo a decision or an edit. This also works after it was deployed.')
    .argument('[id]', 'from --list (default: the last action on this computer that is not undone yet)')
    .option('--list [count]', 'only list the latest actions (default: 20)')
    .example('steward undo')
    .handle(async (run, id: string | undefined, { list }: { list?: string | true }) => {
      if (list === undefined) {
        const result = await run.call('fleet.undo', { root: run.root, id });
        return { json: result, lines: `Undone: ${result.undone}` };
      }
      if (list !== true && !/^[1-9]\d*$/.test(list))
        throw new StewardError(
          'invalid',
          `"${list}" is not a number of actions.`,
          'Give --list by itself, or with a whole number.',
        );
      const result = await run.call('fleet.actions', { root: run.root, limit: list === true ? 20 : Number(list) });
      const lines = result.actions.map((action) => [
        `${action.id.slice(0, 10)}  ${formatLocalTime(action.time)}  ${action.subject}${action.how ? ` (${action.how})` : ''}${action.undone ? ' (undone)' : ''}`,
        indent(action.detail.map(revealHiddenText), '    '),
      ]);
      return { json: result, lines, ifEmpty: 'There is nothing to undo.' };
    });
}
