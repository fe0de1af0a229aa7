// What Codex loads from its own folder. None of it counts against the project's budget.
import { join } from '../../base/paths/machine-path.ts';
import { RAW_BYTE } from '../../base/text/raw-bytes.ts';
import { number } from '../../base/text/wording.ts';
import type { BootFile } from '../common/boot/boot.ts';
import { BLANK, fileAt, leftOut, loaded, UNREADABLE, type Found, type Turn } from '../common/coding/found.ts';
import type { Surroundings } from '../common/coding/profile.ts';
import { oddEnds, textIn } from '../common/coding/trim.ts';
import { OVERRIDE, SUMMARY, USUAL_NAMES } from './names.ts';
import { fitting, isBlank, trimmedRange } from './text.ts';

const SUMMARY_BYTES = 10_000;
const BYTES_PER_TOKEN = 4;

function whole({ name, decoded, bytes }: Found, told: Partial<BootFile>): BootFile {
  const range = trimmedRange(decoded);
  return loaded(name, decoded, {
    injected: textIn(decoded, range),
    reason: 'Loaded whole',
    written: bytes,
    charged: 0,
    kept: [range],
    removed: oddEnds(decoded, range),
    ...told,
  });
}

/** Here a blank override file does not hide AGENTS.md, as it does in a project. */
export function globalTurns(surroundings: Surroundings): Turn[] {
  const home = surroundings.roots['@home'];
  const files = home === undefined ? [] : USUAL_NAMES.flatMap((name) => fileAt(surroundings, join(home, name)) ?? []);
  const chosen = files.find((file) => !isBlank(file.decoded));
  return files.map((file): Turn => {
    if (file === chosen) return [file.path, whole(file, { reason: 'Loaded whole, outside the project’s budget' })];
    const unusable = file.raw === undefined ? UNREADABLE : BLANK;
    return [file.path, leftOut('bytes', file, isBlank(file.decoded) ? unusable : `Hidden by @home/${OVERRIDE}`)];
  });
}

function summary(file: Found, isOn: boolean): BootFile {
  if (!isOn) return leftOut('bytes', file, 'Memories are off: see features.memories in Codex’s config');
  if (file.raw === undefined) return leftOut('bytes', file, UNREADABLE);
  if (RAW_BYTE.test(file.raw)) return leftOut('bytes', file, 'It is not valid UTF-8, so Codex skips all of it');
  if (isBlank(file.decoded)) return leftOut('bytes', file, BLANK);

  const { from, to } = trimmedRange(file.decoded);
  const text = file.decoded.slice(0, to);
  const { bytes } = fitting(text, Infinity, from);
  if (bytes <= SUMMARY_BYTES) return whole(file, { written: bytes, limit: SUMMARY_BYTES });

  const half = SUMMARY_BYTES / 2;
  const head = { from, to: fitting(text, half, from).to };
  // The tail starts after the character that contains the last byte that is cut.
  const before = fitting(text, bytes - half - 1, from).to;
  const tail = { from: before + ((text.codePointAt(before) ?? 0) > 0xffff ? 2 : 1), to };
  const marker = `…${Math.ceil((bytes - SUMMARY_BYTES) / BYTES_PER_TOKEN)} tokens truncated…`;
  return whole(file, {
    injected: textIn(text, head) + marker + textIn(text, tail),
    reason: `Over the fixed limit of ${number(SUMMARY_BYTES)} bytes, so its middle is cut out`,
    written: bytes,
    limit: SUMMARY_BYTES,
    kept: [head, tail],
    markers: [marker],
  });
}

export function memoryTurns(surroundings: Surroundings): Turn[] {
  const folder = surroundings.roots['@memory'];
  const file = folder === undefined ? undefined : fileAt(surroundings, join(folder, SUMMARY));
  return file ? [[file.path, summary(file, surroundings.settings.codex?.memories === true)]] : [];
}
