import { StewardError } from '../../../shared/base/errors.ts';
import { revealHiddenText } from '../../../shared/review/inbox/reveal-hidden.ts';
import type { CliCommand } from '../../common/command.ts';
import { formatLocalTime } from '../../common/output.ts';

export function addUndoCommand(program: CliCommand): void {
  program
    .fleetCommand('undo')
    .description('take back a decision or an edit, deployed or not')
    .argument('[id]', 'from --list (default: the last action made on this computer that stands)')
    .option('--list [count]', 'only show the last actions (default: 20)')
    .example('steward undo')
    .handle(async (run, id: string | undefined, { list }: { list?: string | true }) => {
      if (list === undefined) {
        const result = await run.call('fleet.undo', { root: run.root, id });
        return { json: result, lines: [`Undone: ${result.undone}`] };
      }
      if (list !== true && !/^[1-9]\d*$/.test(list))
        throw new StewardError(
          'invalid',
          `"${list}" is not a number of actions.`,
          'Give --list by itself, or with a whole number.',
        );
      const result = await run.call('fleet.actions', { root: run.root, most: list === true ? 20 : Number(list) });
      const lines = result.actions.flatMap((action) => [
        `${action.id.slice(0, 10)}  ${formatLocalTime(action.time)}  ${action.subject}${action.undone ? ' (undone)' : ''}`,
        ...action.detail.map((line) => `    ${revealHiddenText(line)}`),
      ]);
      return { json: result, lines, ifEmpty: 'Nothing has been done that could be taken back.' };
    });
}
