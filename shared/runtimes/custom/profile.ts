import picomatch from 'picomatch/posix.js';
import type { SessionKind } from '../../base/sessions.ts';
import { formatNumber } from '../../base/text/format.ts';
import type { TextRange } from '../../base/text/lines.ts';
import { replaceRawBytes } from '../../base/text/raw-bytes.ts';
import {
  createUnsentFile,
  LIMIT_KINDS,
  measureText,
  type Boot,
  type BootFile,
  type BootSource,
  type LimitKind,
  type LimitSetting,
  type Profile,
  type SizeUnit,
} from '../common/boot/boot.ts';
import type { BootSettings } from '../common/boot/settings.ts';
import { createLoadedFile } from '../common/coding/boot-files.ts';
import { isGlob, type CustomProfileConfig } from './schema.ts';

/** The length of as many whole characters as fit in `size`. */
function getFittingLength(characters: readonly string[], unit: SizeUnit, size: number): number {
  let [length, remaining] = [0, size];
  for (const character of characters) {
    remaining -= measureText(unit, character);
    if (remaining < 0) break;
    length += character.length;
  }
  return length;
}

function getKeptRanges(text: string, { unit, cut }: CustomProfileConfig, limit: number): TextRange[] {
  const headSize = { end: limit, start: 0, middle: Math.ceil(limit / 2) }[cut];
  const characters = Array.from(text);
  const head = getFittingLength(characters, unit, headSize);
  const tail = getFittingLength(characters.toReversed(), unit, limit - headSize);
  return [
    { from: 0, to: head },
    { from: text.length - tail, to: text.length },
  ].filter(({ from, to }) => to > from);
}

const getLimit = (custom: CustomProfileConfig, settings: BootSettings, kind: LimitKind): number =>
  settings[kind] ?? custom[kind] ?? Infinity;

const toFiniteOrNull = (limit: number): number | null => (limit === Infinity ? null : limit);

function loadFile(custom: CustomProfileConfig, source: BootSource, name: string, remaining: number): BootFile {
  if (!(name in source.files)) return createUnsentFile(name, 'missing', 'No such file');
  const text = replaceRawBytes(source.files[name] ?? '');
  const sourceSize = measureText(custom.unit, text);
  if (source.files[name] === null)
    return { ...createUnsentFile(name, 'not-loaded', 'Steward cannot read it'), withheld: true };
  if (text === '') return { ...createUnsentFile(name, 'not-loaded', 'Empty'), isEmpty: true };
  const droppedReason = 'Earlier files used up the total budget';
  if (remaining <= 0) return { ...createUnsentFile(name, 'dropped', droppedReason, sourceSize), length: text.length };

  const fileLimit = getLimit(custom, source.settings, 'fileLimit');
  const limit = Math.min(fileLimit, remaining);
  const fits = sourceSize <= limit;
  const kept = fits ? [{ from: 0, to: text.length }] : getKeptRanges(text, custom, limit);
  const injected = kept.map(({ from, to }) => text.slice(from, to)).join('');
  let reason = `${fits ? 'Within' : 'Over'} the limit of ${formatNumber(limit)} ${custom.unit}`;
  if (limit === Infinity) reason = 'The profile sets no limit';
  else if (!fits && limit < fileLimit) reason = `Earlier files left only ${formatNumber(limit)} of the total budget`;
  const budgetUsed = measureText(custom.unit, injected);
  return createLoadedFile(name, text, { injected, reason, sourceSize, budgetUsed, kept, limit: toFiniteOrNull(limit) });
}

function bootCustomProfile(custom: CustomProfileConfig, source: BootSource, session: SessionKind): Boot {
  const paths = Object.keys(source.files).toSorted();
  const attemptedPaths = new Set(
    custom.files.flatMap((entry) => {
      if (!isGlob(entry)) return entry;
      const matches = picomatch(entry);
      return paths.filter((path) => matches(path));
    }),
  );
  const total = getLimit(custom, source.settings, 'totalLimit');
  let spent = 0;
  const results = [...attemptedPaths].map((name) => {
    const file = { ...loadFile(custom, source, name, total - spent), spentBefore: spent };
    spent += file.budgetUsed;
    return file;
  });
  const sent = results.filter((file) => file.injected !== null);
  const others = paths
    .filter((path) => !attemptedPaths.has(path))
    .map((path) => {
      const size = measureText(custom.unit, source.files[path] ?? '');
      return createUnsentFile(path, 'not-loaded', 'Not listed in the profile’s files', size);
    });
  return {
    runtime: custom.name,
    version: '',
    session,
    assumptions: [
      `"${custom.name}" is previewed as steward.yaml describes it. Any headers or markers that the runtime adds are not shown`,
    ],
    prompt: sent.map((file) => file.injected).join('\n\n'),
    files: [...sent, ...results.filter((file) => file.injected === null), ...others],
    budget: { spent, total: toFiniteOrNull(total) },
  };
}

export function createCustomProfile(custom: CustomProfileConfig): Profile {
  const isListed = picomatch(custom.files);
  const createLimitSetting = (kind: LimitKind): LimitSetting => ({
    getValue: (settings) => getLimit(custom, settings, kind),
    formatConfigLine: (value) =>
      `profiles: { ${custom.name}: { ${kind}: ${value} } }  # once the runtime itself allows that much`,
  });
  return {
    runtime: custom.name,
    title: custom.name,
    version: '',
    evidence: 'custom',
    unit: custom.unit,
    sessions: ['main'],
    blockFile: custom.files[0] ?? '',
    bootFiles: custom.files.filter((entry) => !isGlob(entry)),
    guarded: [],
    syncs: custom.files,
    compaction: 'A custom profile does not describe what is left after a compaction.',
    configName: 'steward.yaml',
    limits: { fileLimit: createLimitSetting('fileLimit'), totalLimit: createLimitSetting('totalLimit') },
    mayLoad: (path) => isListed(path),
    blockFileLimit: (settings) => Math.min(...LIMIT_KINDS.map((kind) => getLimit(custom, settings, kind))),
    detectConfig: () => ({ settings: {}, assumptions: [] }),
    boot: (source, session) => bootCustomProfile(custom, source, session),
  };
}
