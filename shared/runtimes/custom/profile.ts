import picomatch from 'picomatch/posix.js';
import type { Range } from '../../base/text/lines.ts';
import { asDecoded } from '../../base/text/raw-bytes.ts';
import { number } from '../../base/text/wording.ts';
import { sizeIn, unsent, type Boot, type BootFile, type BootSource, type LimitKind, type LimitSetting, type Profile, type SizeUnit } from '../common/boot/boot.ts';
import type { Session } from '../../base/sessions.ts';
import type { BootSettings } from '../common/boot/settings.ts';
import { loaded } from '../common/coding/found.ts';
import { isGlob, type Custom } from './description.ts';

/** The length of as many whole characters as fit in `size`. */
function lengthWithin(characters: readonly string[], unit: SizeUnit, size: number): number {
  let [length, left] = [0, size];
  for (const character of characters) {
    left -= sizeIn(unit, character);
    if (left < 0) break;
    length += character.length;
  }
  return length;
}

function keptOf(text: string, { unit, cut }: Custom, limit: number): Range[] {
  const headSize = { end: limit, start: 0, middle: Math.ceil(limit / 2) }[cut];
  const characters = Array.from(text);
  const head = lengthWithin(characters, unit, headSize);
  const tail = lengthWithin(characters.toReversed(), unit, limit - headSize);
  return [
    { from: 0, to: head },
    { from: text.length - tail, to: text.length },
  ].filter(({ from, to }) => to > from);
}

const limitIn = (custom: Custom, settings: BootSettings, kind: LimitKind): number =>
  settings[kind] ?? custom[kind] ?? Infinity;

function turnOf(custom: Custom, source: BootSource, name: string, left: number): BootFile {
  if (!(name in source.files)) return unsent(name, 'missing', 'No such file');
  const text = asDecoded(source.files[name] ?? '');
  const written = sizeIn(custom.unit, text);
  if (source.files[name] === null) return { ...unsent(name, 'not-loaded', 'Steward cannot read it'), withheld: true };
  if (text === '') return unsent(name, 'not-loaded', 'Empty');
  if (left <= 0)
    return { ...unsent(name, 'dropped', 'Earlier files used up the total budget', written), length: text.length };

  const fileLimit = limitIn(custom, source.settings, 'fileLimit');
  const limit = Math.min(fileLimit, left);
  const fits = written <= limit;
  const kept = fits ? [{ from: 0, to: text.length }] : keptOf(text, custom, limit);
  const injected = kept.map(({ from, to }) => text.slice(from, to)).join('');
  let reason = `${fits ? 'Within' : 'Over'} the limit of ${number(limit)} ${custom.unit}`;
  if (limit === Infinity) reason = 'The profile sets no limit';
  else if (!fits && limit < fileLimit) reason = `Earlier files left only ${number(limit)} of the total budget`;
  const charged = sizeIn(custom.unit, injected);
  return loaded(name, text, { injected, reason, written, charged, kept, limit: limit === Infinity ? null : limit });
}

function boot(custom: Custom, source: BootSource, session: Session): Boot {
  const paths = Object.keys(source.files).toSorted();
  const tried = new Set(
    custom.files.flatMap((entry) => {
      if (!isGlob(entry)) return entry;
      const matches = picomatch(entry);
      return paths.filter((path) => matches(path));
    }),
  );
  const total = limitIn(custom, source.settings, 'totalLimit');
  let spent = 0;
  const turns = [...tried].map((name) => {
    const file = { ...turnOf(custom, source, name, total - spent), spentBefore: spent };
    spent += file.charged;
    return file;
  });
  const sent = turns.filter((file) => file.injected !== null);
  const others = paths
    .filter((path) => !tried.has(path))
    .map((path) =>
      unsent(path, 'not-loaded', 'Not among the profile’s files', sizeIn(custom.unit, source.files[path] ?? '')),
    );
  return {
    runtime: custom.name,
    version: '',
    session,
    assumptions: [
      `"${custom.name}" boots as steward.yaml describes it; any headers and markers of its own are not shown`,
    ],
    prompt: sent.map((file) => file.injected).join('\n\n'),
    files: [...sent, ...turns.filter((file) => file.injected === null), ...others],
    budget: { spent, total: total === Infinity ? null : total },
  };
}

export function customProfile(custom: Custom): Profile {
  const isListed = picomatch(custom.files);
  const setting = (kind: LimitKind): LimitSetting => ({
    valueIn: (settings) => limitIn(custom, settings, kind),
    line: (value) => `profiles: { ${custom.name}: { ${kind}: ${value} } }  # once the runtime itself allows that much`,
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
    compaction: 'A custom profile does not say what a compaction leaves.',
    configName: 'steward.yaml',
    limits: { fileLimit: setting('fileLimit'), totalLimit: setting('totalLimit') },
    mayLoad: (path) => isListed(path),
    blockFileLimit: (settings) =>
      Math.min(...(['fileLimit', 'totalLimit'] as const).map((kind) => limitIn(custom, settings, kind))),
    survey: () => ({ settings: {}, assumptions: [] }),
    boot: (source, session) => boot(custom, source, session),
  };
}
