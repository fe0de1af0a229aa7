// Answers OpenClaw's plugin at each turn: which approved text to add, and whether the real prompt matches the preview.
import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import type { SessionKind } from '../../../shared/base/sessions.ts';
import { shortHash } from '../../../shared/base/text/hash.ts';
import { HOUR_MS } from '../../../shared/base/text/time.ts';
import { hasSameLines } from '../../../shared/base/text/units.ts';
import { getDifferingFiles, receiptSchema, type Receipt } from '../../../shared/documents/receipts/receipt.ts';
import type { Boot, BootSource, Profile } from '../../../shared/runtimes/common/boot/boot.ts';
import type { SentFile } from '../../../shared/runtimes/common/verify/launch.ts';
import { getOpenClawRelease } from '../../../shared/runtimes/openclaw/releases.ts';
import { parseOpenClawPrompt } from '../../../shared/runtimes/openclaw/request.ts';
import {
  getTurnSession,
  openClawTurnInfoSchema,
  type OpenClawTurnInfo,
} from '../../../shared/runtimes/openclaw/turn.ts';
import { bootSettingsSchema, getProfile } from '../../../shared/runtimes/runtimes.ts';
import { withBlock, withoutBlock } from '../../../shared/sync/boot-block/block-region.ts';
import { listMarkdownFiles, readFolderBootInput } from '../../host/boot/folder.ts';
import { findNodePrograms, readGuardStates } from '../../host/boot/guard-record.ts';
import type { Context } from '../../platform/context.ts';
import { tryReadRecord } from '../../platform/disk/json.ts';
import { getEnrolledHost } from '../workspace/runtime-setup.ts';
import { openJoinedWorkspace, type WorkspaceState } from '../workspace/workspace-state.ts';
import {
  hashWithoutBootBlock,
  readApprovedCopies,
  readExpectedPrompt,
  type ExpectedPrompt,
} from './expected-prompt.ts';

/** The file name that a receipt uses for the text that the plugin adds. */
const APPROVED_COPY_NAME = 'the approved copy';

interface TurnPreview {
  readonly workspaceState: WorkspaceState;
  readonly expected: ExpectedPrompt;
  readonly profile: Profile;
  readonly source: BootSource;
  readonly limitsMoved: boolean;
}

/** Previews the workspace as it is on disk, but with the deployment's boot block and the limits from when it was applied. */
function buildTurnPreview(context: Context, workspace: string, turn: OpenClawTurnInfo): TurnPreview | undefined {
  const { workspaceState, enrollment } = openJoinedWorkspace(context, workspace);
  const expected = readExpectedPrompt(workspaceState.spool);
  if (!expected) return undefined;
  const profile = getProfile(expected.runtime);
  const { guardRecord, settings = {} } = profile.detectConfig(getEnrolledHost(context, enrollment));
  const root = workspaceState.workspace;
  const { source } = readFolderBootInput(context, root, '', listMarkdownFiles(root), {
    runtime: expected.runtime,
    config: enrollment.config,
  }).bootInput;

  const { text, block } = withoutBlock(source.files[profile.blockFile] ?? '', expected.block);
  const withDeployedBlock = hasSameLines(block, expected.block)
    ? {}
    : { [profile.blockFile]: withBlock(text, expected.block) ?? '' };
  const copies = readApprovedCopies(workspaceState.spool);
  const guardStates =
    copies && readGuardStates(guardRecord, root, profile.guarded, findNodePrograms(context, enrollment.setting?.nodes));
  return {
    workspaceState,
    expected,
    profile,
    source: {
      ...source,
      files: { ...source.files, ...withDeployedBlock },
      at: turn.workspaceDir,
      settings: expected.settings,
      // A file that the runtime dropped is expected only if the plugin supplies its copy. Otherwise it counts as a difference.
      dropped: profile.guarded.filter((name) => guardStates?.[name] === 'dropped'),
      supplied: copies,
    },
    limitsMoved: shortHash(bootSettingsSchema.parse(settings)) !== shortHash(expected.settings),
  };
}

/** A session of unknown kind gets only what a group session would get. */
const getSuppliedText = (turn: OpenClawTurnInfo, { profile, source }: TurnPreview): string | undefined =>
  turn.trigger === 'heartbeat' && turn.lightHeartbeats
    ? undefined
    : profile.boot(source, getTurnSession(turn) ?? 'group').supplied;

function compareSentFiles(
  { key }: WorkspaceState,
  preview: readonly SentFile[],
  real: readonly SentFile[],
): Receipt['files'] {
  const summarize = (files: readonly SentFile[], name: string): Receipt['files'][number]['real'] => {
    const text = files.find((file) => file.name === name)?.injected.trimEnd();
    return text === undefined ? null : { size: text.length, hash: shortHash(key.sign(`prompt\n${text}`)) };
  };
  const names = new Set([...preview, ...real].map(({ name }) => name));
  return [...names].map((name) => ({ name, preview: summarize(preview, name), real: summarize(real, name) }));
}

const listSentFiles = ({ files }: Boot): SentFile[] =>
  files.flatMap(({ name, injected }) => (injected === null ? [] : { name, injected }));

export const promptSchema = openClawTurnInfoSchema.extend({
  workspace: z.string(),
  systemPrompt: z.string(),
  /** When the runtime started the turn, in milliseconds. */
  startedAt: z.number(),
});
type TurnPrompt = z.infer<typeof promptSchema>;

/** Returns undefined if the prompt proves neither a match nor a mismatch. */
function buildReceipt(input: TurnPrompt, preview: TurnPreview, time: Date): Receipt | undefined {
  const { workspaceState, expected, profile, source, limitsMoved } = preview;
  const suppliedText = getSuppliedText(input, preview);
  const asFile = (text: string | undefined): SentFile[] =>
    text === undefined ? [] : [{ name: APPROVED_COPY_NAME, injected: text }];
  const read = (file: string): string | undefined => source.files[path.posix.relative(source.at, file)] ?? undefined;
  const prompt = suppliedText ? input.systemPrompt.replace(suppliedText, '') : input.systemPrompt;
  const real = parseOpenClawPrompt(prompt, { workspace: source.at, read }, profile.version).files.filter(({ name }) =>
    /^.{1,200}\.md$/i.test(name),
  );

  // A light cron or heartbeat run deliberately loads no file, and a sandbox shows its files under another path.
  const mayLoadNothing =
    input.trigger === 'cron' || input.trigger === 'heartbeat' || source.settings.injection === 'continuation-skip';
  if (real.length === 0 && (mayLoadNothing || prompt.includes('\n# Project Context\n'))) return undefined;

  const knownSession = getTurnSession(input);
  const [best] = (knownSession ? [knownSession] : (['group', 'main'] satisfies SessionKind[]))
    .map((session) => ({
      session,
      files: compareSentFiles(
        workspaceState,
        [...listSentFiles(profile.boot(source, session)), ...asFile(suppliedText)],
        [...real, ...asFile(prompt === input.systemPrompt ? undefined : suppliedText)],
      ),
    }))
    .toSorted((a, b) => getDifferingFiles(a).length - getDifferingFiles(b).length);
  if (!best) return undefined;

  // A file that was written after the turn began may have been too late for this prompt.
  const isNewer = ({ name }: { name: string }): boolean => {
    const { spool, workspace } = workspaceState;
    const file = name === APPROVED_COPY_NAME ? spool.getPath('approved.json') : path.join(workspace, name);
    return (fs.statSync(file, { throwIfNoEntry: false })?.ctimeMs ?? 0) >= input.startedAt;
  };
  const differingFiles = getDifferingFiles(best);
  if (differingFiles.some(isNewer)) return undefined;
  const main = profile.boot(source, 'main');
  const mainSessionFiles = [...listSentFiles(main), ...asFile(main.supplied)].map(({ name }) => name);
  const isWhole =
    expected.onDisk &&
    Object.entries(expected.locked).every(([name, hash]) => hashWithoutBootBlock(source.files[name]) === hash) &&
    mainSessionFiles.length > 0 &&
    mainSessionFiles.every((name) => best.files.some((file) => file.name === name));
  const isStale = !limitsMoved && !getOpenClawRelease(profile.version).rereadsEachTurn;
  const verdict = differingFiles.length === 0 ? 'matches' : isStale ? 'stale' : 'differs';
  return { time: time.toISOString(), deployment: expected.deployment, isWhole, verdict, limitsMoved, ...best };
}

/** Returns the approved copies of the files that the runtime has dropped, if this session would have loaded them. */
export function supplyApprovedCopies(
  context: Context,
  input: OpenClawTurnInfo & { workspace: string },
): { appendSystemContext: string | undefined } {
  const preview = buildTurnPreview(context, input.workspace, input);
  return { appendSystemContext: preview && getSuppliedText(input, preview) };
}

export function recordReceipt(context: Context, input: TurnPrompt): Partial<Pick<Receipt, 'verdict'>> {
  const preview = buildTurnPreview(context, input.workspace, input);
  const receipt = preview && buildReceipt(input, preview, context.now());
  if (!preview || !receipt) return {};
  const { spool } = preview.workspaceState;
  spool.recordFired(context.now());
  const name = `receipts/${receipt.session}-${shortHash(input.sessionKey)}.json` as const;
  const last = tryReadRecord(receiptSchema, spool.getPath(name));
  const isRepeat =
    last && shortHash({ ...last, time: '' }) === shortHash({ ...receiptSchema.parse(receipt), time: '' });
  if (!isRepeat || context.now().getTime() - Date.parse(last.time) > HOUR_MS) {
    spool.write(name, receipt);
    spool.recordLedgerEvent(context.now(), { kind: 'boot', session: receipt.session, verdict: receipt.verdict });
  }
  return { verdict: receipt.verdict };
}
