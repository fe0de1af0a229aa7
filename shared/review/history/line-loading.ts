// Traces one particular line, where `trace` looks for a phrase in any file.
import { splitBom, splitLines } from '../../base/text/lines.ts';
import { replaceRawBytes } from '../../base/text/raw-bytes.ts';
import { getFieldName } from '../../base/text/units.ts';
import { getBlockInclusion, type Forecast } from '../../preview/boot/forecast.ts';
import { getDecodedText } from '../../preview/trace/outcome.ts';
import { tracePhrase, type TraceCell } from '../../preview/trace/trace.ts';
import { findBlockRange } from '../../sync/boot-block/block-region.ts';
import type { LineKey } from './blame.ts';

/** Nothing is lost here, so it must not show as a cut. */
const FIELD_OF_CONSTRAINT = {
  status: 'not-loaded',
  arrival: 'not-loaded',
  reason: 'The fields of a constraint are for the check of actions, and are not copied into the prompt.',
} as const;

/** `file` is a path in the workspace. */
export function traceLine(agent: string, forecast: Forecast, file: string, key: LineKey): TraceCell[] {
  const [text, wanted] = [getDecodedText(forecast, file), replaceRawBytes(key.text)];
  const block = findBlockRange(file === forecast.profile.blockFile && forecast.block ? text : '');
  const [bom, body] = splitBom(text);
  let offset = bom.length;
  const copies = splitLines(body).flatMap((line) => {
    const range = { from: offset, to: offset + line.text.length };
    offset = range.to + line.ending.length;
    return line.text === wanted && (range.to <= block.from || range.from >= block.to) ? range : [];
  });
  const range = copies[key.copy] ?? copies.at(-1);
  const isField = getBlockInclusion(forecast, file) === 'constraints' && getFieldName(wanted) !== undefined;
  if (range)
    return tracePhrase(agent, forecast, wanted, {}, { file, range }).map((cell) =>
      isField && cell.arrival === 'removed' ? { ...cell, ...FIELD_OF_CONSTRAINT } : cell,
    );
  // The trace explains why a line of the fleet is missing from the workspace.
  const source = forecast.sources[file];
  return tracePhrase(agent, forecast, wanted, source === undefined ? {} : { [source]: wanted }, { file });
}
