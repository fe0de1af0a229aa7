import type { Readable } from 'node:stream';

/** Stops as soon as it has more than `most` characters, so that the caller can refuse what has no end. */
export async function textUpTo(stream: Readable, most: number): Promise<string> {
  let text = '';
  for await (const piece of stream.setEncoding('utf8')) if ((text += String(piece)).length > most) break;
  return text;
}
