// The flags that follow from a change's own text. No model is called.
import { once } from '../../base/memoize.ts';
import { formatNumber, pluralize } from '../../base/text/format.ts';
import { MASK } from '../../documents/secrets/secret.ts';
import { createReachLookup } from '../../preview/boot/reach.ts';
import type { FleetFiles } from '../../sync/fleet/render.ts';
import type { Change } from '../../sync/steward/change.ts';
import type { FlagEvidence } from '../../sync/steward/flag.ts';
import type { AgentSyncState } from '../../sync/steward/next-deployment.ts';
import type { InboxItem } from './inbox.ts';
import { collectMarkupEvidence } from './markup-evidence.ts';
import type { RejectionMatch } from './past-rejections.ts';
import { getAddedTexts, quotePlain, quoteRange } from './quote.ts';
import { collectRuleEvidence } from './rule-evidence.ts';
import { collectScreeningEvidence } from './screening-evidence.ts';
import { collectSimilarEvidence, indexApprovedLines } from './similar-evidence.ts';

/** More than this would hide the change itself. */
const MAX_EVIDENCE_PER_KIND = 3;

const findSecretEvidence = (texts: readonly string[]): FlagEvidence[] =>
  texts
    .filter((text) => text.includes(MASK))
    .map((text) => ({
      flag: 'secret',
      reason:
        'The secret stayed on the agent’s machine, so this change cannot be accepted as it is. Reject it, or edit it to remove the mask.',
      quote: quoteRange(text, { from: text.indexOf(MASK), to: text.indexOf(MASK) + MASK.length }),
    }));

function findWipeEvidence({ wipe, change }: InboxItem): FlagEvidence[] {
  if (!wipe) return [];
  const description =
    change.kind === 'delete'
      ? `The file was deleted, with its ${pluralize(wipe.before, 'character')}`
      : wipe.lost === wipe.before && wipe.after > 0
        ? `${pluralize(wipe.before, 'character')} replaced by ${formatNumber(wipe.after)}`
        : `${formatNumber(wipe.lost)} of ${pluralize(wipe.before, 'character')} are gone`;
  return [{ flag: 'wipe', reason: `${description}.` }];
}

function findRejectionEvidence(change: Change, rejection: RejectionMatch | undefined): FlagEvidence[] {
  if (!rejection) return [];
  const { agent, path, time, times, reason, kind, lines } = rejection;
  const description = `${kind === 'add' ? 'it' : 'its removal'} ${times > 1 ? `${formatNumber(times)} times, last ` : ''}on ${time.slice(0, 10)}`;
  const from = agent === change.agent ? '' : `, when ${agent} wrote it`;
  const why = reason ? ` Your reason: ${reason}` : '';
  const quote = quotePlain(lines.join('\n'));
  return [{ flag: 'rejected-before', reason: `You rejected ${description}${from}.${why}`, quote, path }];
}

/** Returns a function that checks one change of this agent. A note is only screened: it is free to report and to advise. */
export function createEvidenceCollector(
  syncState: AgentSyncState,
  fleet: FleetFiles,
  today: string,
  findRejection: (change: Change) => RejectionMatch | undefined,
): (item: InboxItem) => FlagEvidence[] {
  const getReach = createReachLookup(syncState, fleet, today);
  const getIndex = once(() => indexApprovedLines(syncState, fleet, getReach));
  return (item) => {
    // Text that moved between files is checked where it arrives, as if it were new there.
    const arrival = item.destination ?? item;
    const file = getReach(arrival.layer.path);
    const isLog = file.policy === 'log';
    const isPlainAddition = item.change.kind === 'edit' && item.change.removed.length === 0;
    const isNewInBoot = !isLog && file.reach === 'boots' && isPlainAddition;
    // The agent is likely to follow a boot file, and a note that a boot file names.
    const screened = collectScreeningEvidence(arrival, { isStrict: isLog ? file.isNamed : isNewInBoot });
    // Screening has already said what is wrong with a new rule, and more exactly.
    const isExplained = isPlainAddition && screened.some(({ flag }) => flag === 'instruction');
    const changesFile = item.destination !== undefined || item.change.kind === 'rename';
    return [
      findWipeEvidence(item),
      findSecretEvidence(getAddedTexts(arrival)),
      collectMarkupEvidence(arrival),
      screened,
      isExplained || (isLog && !changesFile) ? [] : collectRuleEvidence(item, getReach),
      findRejectionEvidence(arrival.change, findRejection(arrival.change)),
      isNewInBoot ? collectSimilarEvidence(item, getIndex) : [],
    ].flatMap((evidence) => evidence.slice(0, MAX_EVIDENCE_PER_KIND));
  };
}
