// Turns one context file into a section of the prompt, and describes how much of it is left after cutting.
import { unite, type Range } from '../../base/text/lines.ts';
import { number } from '../../base/text/wording.ts';
import type { BootFile } from '../common/boot/boot.ts';
import { leftOut, loaded, type Turn } from '../common/coding/found.ts';
import { oddEnds, textIn } from '../common/coding/trim.ts';
import { textOf, type Piece } from './cut.ts';
import { threatsIn, type Threats } from './scan.ts';
import { pointsIn, type Reading } from './text.ts';

export interface Section {
  readonly reading: Reading;
  /** The part of the file's text that should reach the prompt. */
  readonly body: Range;
  readonly threats: Threats | undefined;
  readonly pieces: readonly Piece[];
}

export function sectionOf(reading: Reading, label: string, heading: string, body: Range = reading.body): Section {
  const text = textIn(reading.text, body);
  const threats = threatsIn(text, 'context');
  const content = threats
    ? { text: `[BLOCKED: ${label} contained potential prompt injection (${threats.ids}). Content not loaded.]` }
    : { text, at: body.from };
  return {
    reading,
    body,
    threats,
    pieces: [{ text: heading }, content].map((piece) => ({ ...piece, owner: reading })),
  };
}

export const skipped = ({ file }: Reading, reason: string): Turn => [file.path, leftOut('code points', file, reason)];

function fateOf({ reading, body, threats, pieces }: Section, sent: readonly Piece[], cap: number): BootFile {
  const { file } = reading;
  const own = sent.filter(({ owner }) => owner === reading);
  const shared = `the ${number(cap)} characters that it shares with the other project files`;
  if (own.length === 0)
    return { ...leftOut('code points', file, `In the middle that is cut out to fit ${shared}`, 'dropped'), limit: cap };

  const injected = textOf(own);
  const written = pointsIn(threats ? file.decoded : textOf(pieces));
  const frontMatter =
    body.from > reading.body.from ? [reading.inSource({ from: reading.body.from, to: body.from })] : [];
  const result = loaded(file.name, file.decoded, {
    injected,
    reason: 'Loaded whole',
    written,
    charged: pointsIn(injected),
    limit: cap,
    kept: unite(
      own.flatMap(({ text, at }) => (at === undefined ? [] : [reading.inSource({ from: at, to: at + text.length })])),
    ),
    removed: [
      ...frontMatter.map((range) => ({ ...range, reason: 'Front matter' })),
      ...oddEnds(file.decoded, reading.inSource(reading.body)),
    ],
    markers: own.flatMap(({ text, at }) => (at === undefined && text.trim() !== '' ? [text.trim()] : [])),
  });
  if (threats)
    return { ...result, status: 'dropped', reason: `Blocked whole by Hermes’s threat scan, for ${threats.cause}` };
  if (result.status === 'whole') return result;
  return {
    ...result,
    reason:
      written > cap ? `Over the cap of ${number(cap)} characters, so its middle is cut out` : `Cut to fit ${shared}`,
  };
}

export const turnOf = (section: Section, sent: readonly Piece[], cap: number): Turn => [
  section.reading.file.path,
  fateOf(section, sent, cap),
];
