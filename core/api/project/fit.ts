// Make it fit, for an agent of a fleet or a workspace in a plain folder.
import { StewardError, sure } from '../../../shared/base/errors.ts';
import { CONFIG_FILE } from '../../../shared/base/paths/fleet-layout.ts';
import { sameLines } from '../../../shared/base/text/units.ts';
import { bootOf, forecastOf, type Forecast } from '../../../shared/preview/boot/forecast.ts';
import { offersFor, type Offer, type Result } from '../../../shared/preview/fit/offers.ts';
import { noSuchFile, pinnedFile, pinStates } from '../../../shared/preview/pins/check.ts';
import { isLosing } from '../../../shared/runtimes/common/boot/boot.ts';
import type { Session } from '../../../shared/base/sessions.ts';
import { oddityCure, whyUnseen } from '../../../shared/runtimes/common/boot/unseen.ts';
import { checkSession } from '../../../shared/runtimes/runtimes.ts';
import { withoutBlock } from '../../../shared/sync/boot-block/block-region.ts';
import { withSetting } from '../../../shared/sync/fleet/config-edit.ts';
import { act, type Step } from '../../fleet/files/act.ts';
import type { Context } from '../../platform/context.ts';
import { memberNamed, readMembers, type Members } from './members.ts';

interface FitRequest {
  readonly root: string;
  readonly agent: string;
  /** The default is every file that is cut or contains a cut pin. */
  readonly file?: string;
  readonly session: Session;
}

export interface FileOffers {
  readonly file: string;
  readonly now: Result;
  /** Whether the agent has undecided changes in the file. Rejecting those may be the smallest fix. */
  readonly undecided: boolean;
  readonly offers: readonly Offer[];
}

function isUndecided({ source, approved }: Forecast, name: string): boolean {
  const text = approved?.[name];
  return text !== undefined && !sameLines(text, withoutBlock(source.files[name] ?? '').text);
}

export function offersIn({ members, texts }: Members, { agent, file, session }: FitRequest): FileOffers[] {
  const { subject } = memberNamed(members, agent);
  const forecast = forecastOf(subject, { owedMade: true });
  checkSession(forecast.profile, session);
  const named = file === undefined ? undefined : pinnedFile(forecast, file);
  if (file !== undefined && named === undefined) throw noSuchFile(agent, file);
  const unseen = named && whyUnseen(forecast.source, named);
  if (unseen) throw new StewardError('refused', `${unseen}.`, oddityCure(sure(forecast.source.oddities[named])));
  const troubled = [
    ...pinStates(subject).flatMap((state) => (state.status === 'cut' ? (state.file ?? []) : [])),
    ...bootOf(forecast, session).files.flatMap((each) => (isLosing(each) ? each.name : [])),
  ];
  const others = members.flatMap((member) => (member.name === agent ? [] : member.subject));
  return [...new Set(named === undefined ? troubled : [named])].map((name) => ({
    file: name,
    undecided: isUndecided(forecast, name),
    ...offersFor({ subject, texts, file: name, session }, others),
  }));
}

function stepsOf({ change: { drafts, blockModes = {}, locks } }: Offer, agent: string, { texts }: Members): Step[] {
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

/** The returned `undo` is for a plain folder, which has no history to restore from. */
export async function applyOffer(
  context: Context,
  given: FitRequest & { id: string },
): Promise<Pick<Offer, 'title' | 'result'> & { undo: { path: string; seen: string | null; text: string | null }[] }> {
  const project = await readMembers(context, given);
  const offer = offersIn(project, given)
    .flatMap(({ offers }) => offers)
    .find(({ id }) => id === given.id);
  if (!offer)
    throw new StewardError(
      'outdated',
      'That fix is not on offer: the files may have changed since.',
      'Look at the offers again. Nothing was changed.',
    );
  if (offer.kind === 'raise')
    throw new StewardError(
      'refused',
      'Steward does not edit a runtime’s limits.',
      `Set this on the agent’s machine: ${offer.configLines.join(' ')}`,
    );
  const steps = stepsOf(offer, given.agent, project);
  await act(context, given.root, offer.title, () => steps);
  const undo = steps.toReversed().map(([path, before, after]) => ({ path, seen: after ?? null, text: before ?? null }));
  return { title: offer.title, result: offer.result, undo };
}
