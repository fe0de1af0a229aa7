import type { FileOffers } from '../../../core/api/commands/fit.ts';
import type { SessionKind } from '../../../shared/base/sessions.ts';
import { formatList, formatShortList, pluralize } from '../../../shared/base/text/format.ts';
import { UNDECIDED_HINT, type FitOffer, type FitResult } from '../../../shared/preview/fit/offers.ts';
import type { CliCommand } from '../../common/command.ts';
import { formatFileDiff, indent, type Lines } from '../../common/output.ts';
import { formatFileStatus } from './preview.ts';
import { createSessionOption } from './target.ts';

const formatFitResult = (file: string, result: FitResult): string =>
  `${file} is ${formatFileStatus(result)}${result.brokenPins > 0 ? `, and the agent has ${pluralize(result.brokenPins, 'failing pin')}` : ''}`;

function formatOffer(file: string, offer: FitOffer, showsDiff: boolean): Lines {
  const details = [
    offer.detail,
    offer.kind === 'move-in'
      ? 'Then the pinned text reaches the prompt.'
      : `Then ${formatFitResult(file, offer.result)}.`,
    offer.newlyCut.length > 0 && `It pushes out: ${formatShortList(offer.newlyCut)}.`,
    offer.configLines,
    offer.differences.map((difference) =>
      showsDiff ? formatFileDiff(difference) : `${difference.path}: +${difference.added} −${difference.removed} lines`,
    ),
  ];
  const id = offer.kind === 'raise' ? ' '.repeat(offer.id.length) : offer.id;
  return ['', `${id}  ${offer.title}`, indent(details, '    ')];
}

const formatFileOffers = ({ file, now, undecided, offers }: FileOffers, showsDiff: boolean): Lines => [
  `${formatFitResult(file, now)}.${offers.length === 0 ? ' Steward has no fix to offer.' : ''}`,
  undecided && UNDECIDED_HINT,
  offers.map((offer) => formatOffer(file, offer, showsDiff)),
  '',
];

type FitOptions = { session: SessionKind; diff?: boolean; apply?: string };

export function addFitCommand(program: CliCommand): void {
  program
    .fleetCommand('fit')
    .description(
      'Suggest ways to fit a file into the prompt. They are the smallest edits that bring in the file or its pins. No text is reworded or lost.',
    )
    .argument('<agent>', 'the agent')
    .argument('[file]', 'a path in the workspace (default: every file that is cut)')
    .addOption(createSessionOption())
    .option('--diff', 'show the lines that each fix changes')
    .option('--apply <id>', 'apply this fix; `steward undo` reverts it')
    .example('steward fit ops MEMORY.md --diff')
    .handle(async (run, agent: string, file: string | undefined, { session, diff = false, apply }: FitOptions) => {
      const input = { root: run.root, agent, file, session };
      if (apply !== undefined) {
        const { title, result, guarded } = await run.call('fit.apply', { ...input, id: apply });
        const lines = [
          `Done: ${title}.`,
          '`steward deploy` sends it, and `steward undo` reverts it.',
          guarded.length > 0 &&
            `Only the agent can edit ${formatList(guarded)} safely, so the deployment asks it to. Until it does, the file stays cut.`,
        ];
        return { json: { title, result }, lines };
      }
      const { files, cutUntilEdited } = await run.call('fit.offers', input);
      const json = files.map((each) => ({
        ...each,
        offers: each.offers.map((offer) => ({ ...offer, change: undefined })),
      }));
      const hint = 'Nothing was changed. --diff shows the lines, and --apply ID applies a fix.';
      const lines = [
        cutUntilEdited.map((name) => `${name} stays cut until the agent makes the requested edit. Then it fits.`),
        files.map((each) => !cutUntilEdited.includes(each.file) && formatFileOffers(each, diff)),
        files.some(({ offers }) => offers.length > 0) && hint,
      ];
      return { json: { files: json }, lines, ifEmpty: `None of ${agent}’s files is cut.` };
    });
}
