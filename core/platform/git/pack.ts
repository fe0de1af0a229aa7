// Reads one pack file through its index. The format is described in gitformat-pack(5).
import fs from 'node:fs';
import zlib from 'node:zlib';
import { LRUCache } from 'lru-cache';
import { binarySearch } from '../../../shared/base/collections.ts';
import { assertDefined } from '../../../shared/base/errors.ts';
import { LIMITS } from '../../../shared/base/limits.ts';
import { closeAfter } from '../disk/atomic.ts';
import { createTooLargeError } from '../disk/folder.ts';
import { DIGEST_BYTES, OBJECT_TYPES, type GitObject, type Oid } from './formats.ts';

const [FANOUT_AT, IDS_AT] = [8, 8 + 256 * 4];
const [OFFSET_DELTA, ID_DELTA] = [6, 7];
const MAX_HEADER_BYTES = 64;
/** Git's chains of deltas are at most this long, so a longer one is a loop. */
const MAX_DELTA_DEPTH = 4_095;

/** Most objects are small deltas, and the next object often needs the same base. */
const baseCache = new LRUCache<string, GitObject>({
  maxSize: 32 * 1024 * 1024,
  sizeCalculation: ({ body }) => body.length + 100,
});

function checkSize(bytes: number): number {
  if (bytes > LIMITS.recordBytes) throw createTooLargeError('An object in the repository', bytes, LIMITS.recordBytes);
  return bytes;
}

function applyDelta(base: Buffer, delta: Buffer): Buffer {
  let at = 0;
  const readByte = (): number => delta.readUInt8(at++);
  function size(): number {
    let value = 0;
    for (let scale = 1, byte = 0x80; byte & 0x80; scale *= 0x80) value += ((byte = readByte()) & 0x7f) * scale;
    return value;
  }
  /** Each bit of `present` says whether one more byte of the number is written. */
  const readSparseNumber = (present: number, bytes: number): number => {
    let value = 0;
    for (let n = 0; n < bytes; n++) if (present & (1 << n)) value += readByte() * 256 ** n;
    return value;
  };
  size();
  const result = Buffer.alloc(checkSize(size()));
  for (let filled = 0; at < delta.length;) {
    const code = readByte();
    if (code & 0x80) {
      const from = readSparseNumber(code, 4);
      filled += base.copy(result, filled, from, from + (readSparseNumber(code >> 4, 3) || 0x10000));
    } else filled += delta.copy(result, filled, at, (at += code));
  }
  return result;
}

export class Pack {
  readonly #index: Buffer;
  readonly #count: number;

  /** `name` is the path of the pack and its index, without the extension. */
  constructor(private readonly name: string) {
    this.#index = fs.readFileSync(`${name}.idx`);
    if (this.#index.toString('hex', 0, FANOUT_AT) !== 'ff744f6300000002')
      throw new Error(`${name}.idx is not a pack index of version 2`);
    this.#count = this.#index.readUInt32BE(IDS_AT - 4);
  }

  findOffset(id: Buffer): number | undefined {
    const index = this.#index;
    const first = id.readUInt8();
    const low = first && index.readUInt32BE(FANOUT_AT + 4 * (first - 1));
    const high = index.readUInt32BE(FANOUT_AT + 4 * first);
    const compareAt = (at: number): number =>
      id.compare(index, IDS_AT + at * DIGEST_BYTES, IDS_AT + (at + 1) * DIGEST_BYTES);
    const position = low + binarySearch(high - low, (at) => compareAt(low + at) <= 0);
    if (position >= high || compareAt(position) !== 0) return undefined;
    // The ids are followed by their checksums, then their offsets, then the offsets that need eight bytes.
    const offsetsAt = IDS_AT + this.#count * (DIGEST_BYTES + 4);
    const offset = index.readUInt32BE(offsetsAt + 4 * position);
    if (offset < 2 ** 31) return offset;
    return Number(index.readBigUInt64BE(offsetsAt + 4 * this.#count + 8 * (offset - 2 ** 31)));
  }

  /** The file is not kept open, because git could then not repack on Windows. `readBase` reads a delta's base by its id. */
  read(offset: number, readBase: (oid: Oid) => GitObject): GitObject {
    const file = fs.openSync(`${this.name}.pack`, 'r');
    return closeAfter(file, () => this.#readObject(file, offset, readBase, 0));
  }

  #readObject(descriptor: number, offset: number, readBase: (oid: Oid) => GitObject, depth: number): GitObject {
    const key = `${offset} ${this.name}`;
    const cached = baseCache.get(key);
    if (cached) return cached;
    if (depth > MAX_DELTA_DEPTH) throw new Error(`${this.name}.pack has a loop of deltas`);
    const readBytes = (position: number, length: number): Buffer => {
      const buffer = Buffer.allocUnsafe(length);
      return buffer.subarray(0, fs.readSync(descriptor, buffer, 0, length, position));
    };

    const header = readBytes(offset, MAX_HEADER_BYTES);
    let [at, byte] = [1, header.readUInt8()];
    const kind = (byte >> 4) & 7;
    let size = byte & 15;
    for (let scale = 16; byte & 0x80; scale *= 0x80) size += ((byte = header.readUInt8(at++)) & 0x7f) * scale;
    let base: GitObject | undefined;
    if (kind === ID_DELTA) base = readBase(header.toString('hex', at, (at += DIGEST_BYTES)));
    if (kind === OFFSET_DELTA) {
      let back = -1;
      for (byte = 0x80; byte & 0x80;) back = (back + 1) * 0x80 + ((byte = header.readUInt8(at++)) & 0x7f);
      base = this.#readObject(descriptor, offset - back, readBase, depth + 1);
    }
    // The compressed length is not stored, so read as much as deflate could have produced.
    const data = inflateObject(readBytes(offset + at, Math.ceil(checkSize(size) * 1.15) + 64), size);
    const object = base
      ? { type: base.type, body: applyDelta(base.body, data) }
      : { type: assertDefined(OBJECT_TYPES[kind - 1]), body: data };
    if (depth > 0 || base) baseCache.set(key, object);
    return object;
  }
}

/** Sets the chunk size, because Node would otherwise allocate 16 KB for even the smallest object. */
export const inflateObject = (bytes: Buffer, likelySize: number): Buffer =>
  zlib.inflateSync(bytes, { chunkSize: likelySize + 64, maxOutputLength: LIMITS.recordBytes + 64 });
