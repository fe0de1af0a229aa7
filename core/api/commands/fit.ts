// Lists and applies the fixes of "Make it fit", for an agent of a fleet or a workspace in a plain folder.
import { z } from 'zod';
import { assertDefined, StewardError } from '../../../shared/base/errors.ts';
import { CONFIG_FILE } from '../../../shared/base/paths/fleet-layout.ts';
import { SESSION_KINDS } from '../../../shared/base/sessions.ts';
import { hasSameLines } from '../../../shared/base/text/units.ts';
import { bootForecast, buildForecast, type Forecast } from '../../../shared/preview/boot/forecast.ts';
import { listFitOffers, type FitOffer, type FitResult } from '../../../shared/preview/fit/offers.ts';
import { checkPins, createNoSuchFileError, findPinnedFile } from '../../../shared/preview/pins/check.ts';
import { isCutOrDropped } from '../../../shared/runtimes/common/boot/boot.ts';
import { explainUnknownFile, getSkipReasonFix } from '../../../shared/runtimes/common/boot/unknown-files.ts';
import { assertSessionSupported } from '../../../shared/runtimes/runtimes.ts';
import { withoutBlock } from '../../../shared/sync/boot-block/block-region.ts';
import { withSetting } from '../../../shared/sync/fleet/config-edit.ts';
import { applyFileWrites, type FileWrite } from '../../fleet/files/write.ts';
import { getMember, projectSchema, readMembers, type BootableMembers } from '../project/members.ts';
import { command } from './command.ts';

const fitInput = projectSchema.extend({
  agent: z.string(),
  /** The default is every file that is cut or contains a cut pin. */
  file: z.string().optional(),
  session: z.enum(SESSION_KINDS).default('main'),
});
type FitRequest = z.infer<typeof fitInput>;

export interface FileOffers {
  readonly file: string;
  readonly now: FitResult;
  /** Whether the agent has undecided changes in the file. Rejecting those may be the smallest fix. */
  readonly undecided: boolean;
  readonly offers: readonly FitOffer[];
}

function hasUndecidedChanges({ source, approved }: Forecast, name: string): boolean {
  const text = approved?.[name];
  return text !== undefined && !hasSameLines(text, withoutBlock(source.files[name] ?? '').text);
}

const listCutFiles = (forecast: Forecast, session: FitRequest['session']): string[] =>
  bootForecast(forecast, session).files.flatMap((each) => (isCutOrDropped(each) ? each.name : []));

function listFileOffers({ members, texts }: BootableMembers, { agent, file, session }: FitRequest): FileOffers[] {
  const { bootInput } = getMember(members, agent);
  const forecast = buildForecast(bootInput, { editsMade: true });
  assertSessionSupported(forecast.profile, session);
  const target = file === undefined ? undefined : findPinnedFile(forecast, file);
  if (file !== undefined && target === undefined) throw createNoSuchFileError(agent, file);
  const reason = target && explainUnknownFile(forecast.source, target);
  if (reason)
    throw new StewardError(
      'refused',
      `${reason}.`,
      getSkipReasonFix(assertDefined(forecast.source.skipReasons[target])),
    );
  const cutFiles = [
    ...checkPins(bootInput).flatMap((state) => (state.status === 'cut' ? (state.file ?? []) : [])),
    ...listCutFiles(forecast, session),
  ];
  const others = members.flatMap((member) => (member.name === agent ? [] : member.bootInput));
  return [...new Set(target === undefined ? cutFiles : [target])].map((name) => ({
    file: name,
    undecided: hasUndecidedChanges(forecast, name),
    ...listFitOffers({ bootInput, texts, file: name, session }, others),
  }));
}

/** The files that are cut only because the agent has not made a requested edit yet. They need no further fix. */
function listCutUntilEdited({ members }: BootableMembers, { agent, file, session }: FitRequest): string[] {
  const { bootInput } = getMember(members, agent);
  const [current, edited] = [buildForecast(bootInput), buildForecast(bootInput, { editsMade: true })];
  const names = listCutFiles(current, session).filter((name) => !file || name === findPinnedFile(current, file));
  const stillCut = listCutFiles(edited, session);
  return names.filter((name) => !stillCut.includes(name));
}

function getOfferEdits(
  { change: { drafts, blockModes = {}, locks } }: FitOffer,
  agent: string,
  { texts }: BootableMembers,
): FileWrite[] {
  const settings = [
    ...Object.entries(blockModes).map(([path, mode]) => [['boot', path], mode] as const),
    ...(locks ? [[['agents', agent, 'policies', locks], 'locked'] as const] : []),
  ];
  const config = settings.reduce((text, [path, value]) => withSetting(text, path, value), texts[CONFIG_FILE] ?? '');
  const edits = { ...drafts, ...(settings.length > 0 && { [CONFIG_FILE]: config }) };
  // Write the file that receives the text first, so that a crash duplicates a section instead of losing it.
  return Object.entries(edits)
    .toReversed()
    .map(([path, text]) => [path, texts[path], text]);
}

export const fitCommands = {
  'fit.offers': command(fitInput, async (context, input) => {
    context.progress('Trying the fixes…');
    const project = await readMembers(context, input);
    return { files: listFileOffers(project, input), cutUntilEdited: listCutUntilEdited(project, input) };
  }),

  /** `guarded` lists the files that the agent must edit itself. `undo` is for a plain folder, which has no history to restore from. */
  'fit.apply': command(fitInput.extend({ id: z.string() }), async (context, request) => {
    const project = await readMembers(context, request);
    const offer = listFileOffers(project, request)
      .flatMap(({ offers }) => offers)
      .find(({ id }) => id === request.id);
    if (!offer)
      throw new StewardError(
        'outdated',
        'That fix is no longer available. The files may have changed.',
        'List the fixes again. Nothing was changed.',
      );
    if (offer.kind === 'raise')
      throw new StewardError(
        'refused',
        'Steward does not edit a runtime’s limits.',
        `Set this on the agent’s machine: ${offer.configLines.join(' ')}`,
      );
    const edits = getOfferEdits(offer, request.agent, project);
    await applyFileWrites(context, request.root, offer.title, () => edits);
    const undo = edits
      .toReversed()
      .map(([path, before, after]) => ({ path, seen: after ?? null, text: before ?? null }));
    const { bootInput } = getMember((await readMembers(context, request)).members, request.agent);
    const { requested } = buildForecast(bootInput);
    const guarded = offer.guarded.filter((name) => requested.includes(name));
    return { title: offer.title, result: offer.result, guarded, undo };
  }),
};
