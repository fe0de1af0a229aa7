// Answers OpenClaw's plugin at each turn: which approved text to add, and whether the real prompt matches the preview.
import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { shortHash } from '../../../shared/base/text/hash.ts';
import { HOUR_MS } from '../../../shared/base/text/time.ts';
import { sameLines } from '../../../shared/base/text/units.ts';
import { differingIn, receiptSchema, type Receipt } from '../../../shared/documents/receipts/receipt.ts';
import { sessionOf, turnFactsSchema, type TurnFacts } from '../../../shared/documents/receipts/session.ts';
import type { Boot, BootSource, Profile } from '../../../shared/runtimes/common/boot/boot.ts';
import type { Session } from '../../../shared/base/sessions.ts';
import { bootSettings } from '../../../shared/runtimes/runtimes.ts';
import type { SentFile } from '../../../shared/runtimes/common/verify/launch.ts';
import { nearestRelease } from '../../../shared/runtimes/openclaw/releases.ts';
import { readSystemPrompt } from '../../../shared/runtimes/openclaw/request.ts';
import { profileFor } from '../../../shared/runtimes/runtimes.ts';
import { withBlock, withoutBlock } from '../../../shared/sync/boot-block/block-region.ts';
import { folderSubject, markdownIn } from '../../host/boot/folder.ts';
import { guardStates, nodesFor } from '../../host/boot/guard-record.ts';
import type { Context } from '../../platform/context.ts';
import { orNothing } from '../../platform/disk/errors.ts';
import { readRecord } from '../../platform/disk/json.ts';
import { joinedAt, type Membership } from '../workspace/membership.ts';
import { hostFor } from '../workspace/setting.ts';
import { approvedOn, expectedOn, hashOfFile, type Expected } from './expected.ts';

/** The file name that a receipt uses for the text that the plugin adds. */
const SUPPLIED = 'the approved copy';

interface Preview {
  readonly membership: Membership;
  readonly expected: Expected;
  readonly profile: Profile;
  readonly source: BootSource;
  readonly limitsMoved: boolean;
}

/** Previews the workspace as it is on disk, but with the deployment's boot block and the limits from when it was applied. */
function previewFor(context: Context, workspace: string, turn: TurnFacts): Preview | undefined {
  const { membership, joined } = joinedAt(context, workspace);
  const expected = expectedOn(membership.desk);
  if (!expected) return undefined;
  const profile = profileFor(expected.runtime);
  const { guardRecord, settings = {} } = profile.survey(hostFor(context, joined));
  const root = membership.workspace;
  const { source } = folderSubject(context, root, '', markdownIn(root), {
    runtime: expected.runtime,
    config: joined.config,
  }).subject;

  const { text, block } = withoutBlock(source.files[profile.blockFile] ?? '', expected.block);
  const carrier = sameLines(block, expected.block)
    ? {}
    : { [profile.blockFile]: withBlock(text, expected.block) ?? '' };
  const supplied = approvedOn(membership.desk);
  const states = supplied && guardStates(guardRecord, root, profile.guarded, nodesFor(context, joined.setting?.nodes));
  return {
    membership,
    expected,
    profile,
    source: {
      ...source,
      files: { ...source.files, ...carrier },
      at: turn.workspaceDir,
      settings: expected.settings,
      // Unless the agent uses approved memory only, a dropped file should be in the prompt, and so counts as a difference.
      dropped: profile.guarded.filter((name) => states?.[name] === 'dropped'),
      supplied,
    },
    limitsMoved: shortHash(bootSettings.parse(settings)) !== shortHash(expected.settings),
  };
}

/** A session of unknown kind gets only what a group session would get. */
const suppliedTo = (turn: TurnFacts, { profile, source }: Preview): string | undefined =>
  turn.trigger === 'heartbeat' && turn.lightHeartbeats
    ? undefined
    : profile.boot(source, sessionOf(turn) ?? 'group').supplied;

function filesCompared({ key }: Membership, preview: readonly SentFile[], real: readonly SentFile[]): Receipt['files'] {
  const sideIn = (files: readonly SentFile[], name: string): Receipt['files'][number]['real'] => {
    const text = files.find((file) => file.name === name)?.injected.trimEnd();
    return text === undefined ? null : { size: text.length, hash: shortHash(key.sign(`prompt\n${text}`)) };
  };
  return [...new Set([...preview, ...real].map(({ name }) => name))].map((name) => ({
    name,
    preview: sideIn(preview, name),
    real: sideIn(real, name),
  }));
}

const sentIn = ({ files }: Boot): SentFile[] =>
  files.flatMap(({ name, injected }) => (injected === null ? [] : { name, injected }));

export const promptSchema = turnFactsSchema.extend({
  workspace: z.string(),
  systemPrompt: z.string(),
  /** When the runtime started the turn, in milliseconds. */
  startedAt: z.number(),
});

/** Returns undefined if the prompt proves neither a match nor a mismatch. */
function receiptFor(input: z.infer<typeof promptSchema>, preview: Preview, time: Date): Receipt | undefined {
  const { membership, expected, profile, source, limitsMoved } = preview;
  const supplied = suppliedTo(input, preview);
  const asFile = (text: string | undefined): SentFile[] =>
    text === undefined ? [] : [{ name: SUPPLIED, injected: text }];
  const read = (file: string): string | undefined => source.files[path.posix.relative(source.at, file)] ?? undefined;
  const prompt = supplied ? input.systemPrompt.replace(supplied, '') : input.systemPrompt;
  const real = readSystemPrompt(prompt, { workspace: source.at, read }, profile.version).files.filter(({ name }) =>
    /^.{1,200}\.md$/i.test(name),
  );

  // A light run deliberately loads no file, and a sandbox shows its files under another path.
  const mayLoadNothing =
    input.trigger === 'cron' || input.trigger === 'heartbeat' || source.settings.injection === 'continuation-skip';
  if (real.length === 0 && (mayLoadNothing || prompt.includes('\n# Project Context\n'))) return undefined;

  const known = sessionOf(input);
  const [best] = (known ? [known] : (['group', 'main'] satisfies Session[]))
    .map((session) => ({
      session,
      files: filesCompared(
        membership,
        [...sentIn(profile.boot(source, session)), ...asFile(supplied)],
        [...real, ...asFile(prompt === input.systemPrompt ? undefined : supplied)],
      ),
    }))
    .toSorted((a, b) => differingIn(a).length - differingIn(b).length);
  if (!best) return undefined;

  // A file that was written after the turn began may have been too late for this prompt.
  const isNewer = (file: string): boolean =>
    (fs.statSync(file, { throwIfNoEntry: false })?.ctimeMs ?? 0) >= input.startedAt;
  const differing = differingIn(best);
  if (
    differing.some(({ name }) =>
      isNewer(name === SUPPLIED ? membership.desk.file('approved.json') : path.join(membership.workspace, name)),
    )
  )
    return undefined;
  const main = profile.boot(source, 'main');
  const wanted = [...sentIn(main), ...asFile(main.supplied)].map(({ name }) => name);
  const isWhole =
    expected.onDisk &&
    Object.entries(expected.locked).every(([name, hash]) => hashOfFile(source.files[name]) === hash) &&
    wanted.length > 0 &&
    wanted.every((name) => best.files.some((file) => file.name === name));
  const isStale = !limitsMoved && !nearestRelease(profile.version).rereadsEachTurn;
  const verdict = differing.length === 0 ? 'matches' : isStale ? 'stale' : 'differs';
  return {
    time: time.toISOString(),
    deployment: expected.deployment,
    isWhole,
    verdict,
    limitsMoved,
    ...best,
  };
}

/** Returns the approved copies of the files that the runtime has dropped, if this session would have loaded them. */
export function supplyApprovedCopies(
  context: Context,
  input: TurnFacts & { workspace: string },
): { appendSystemContext: string | undefined } {
  const preview = previewFor(context, input.workspace, input);
  return { appendSystemContext: preview && suppliedTo(input, preview) };
}

export function takeReceipt(context: Context, input: z.infer<typeof promptSchema>): Partial<Pick<Receipt, 'verdict'>> {
  const preview = previewFor(context, input.workspace, input);
  const receipt = preview && receiptFor(input, preview, context.now());
  if (!preview || !receipt) return {};
  const { desk } = preview.membership;
  desk.noteFired(context.now());
  const name = `receipts/${receipt.session}-${shortHash(input.sessionKey)}.json` as const;
  const last = orNothing(() => readRecord(receiptSchema, desk.file(name)));
  const isRepeat =
    last && shortHash({ ...last, time: '' }) === shortHash({ ...receiptSchema.parse(receipt), time: '' });
  if (!isRepeat || context.now().getTime() - Date.parse(last.time) > HOUR_MS) {
    desk.note(name, receipt);
    desk.record(context.now(), { kind: 'boot', session: receipt.session, verdict: receipt.verdict });
  }
  return { verdict: receipt.verdict };
}
