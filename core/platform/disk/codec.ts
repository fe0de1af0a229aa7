import { isUtf8 } from 'node:buffer';
import { decodeRawByte, encodeRawByte, RAW_BYTE } from '../../../shared/base/text/raw-bytes.ts';

const getSequenceLength = (lead: number): number => (lead < 0x80 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4);

/** Keeps a BOM and any bytes that are not valid UTF-8, so that `encodeText` returns the same bytes. */
export function decodeText(data: Uint8Array): string {
  const bytes = Buffer.from(data.buffer, data.byteOffset, data.byteLength);
  if (isUtf8(bytes)) return bytes.toString('utf8');
  let text = '';
  let validFrom = 0;
  for (let at = 0; at < bytes.length;) {
    const lead = bytes.readUInt8(at);
    if (lead < 0x80 || isUtf8(bytes.subarray(at, at + getSequenceLength(lead)))) {
      at += getSequenceLength(lead);
    } else {
      text += bytes.toString('utf8', validFrom, at) + encodeRawByte(lead);
      validFrom = ++at;
    }
  }
  return text + bytes.toString('utf8', validFrom);
}

export function encodeText(text: string): Buffer {
  if (!RAW_BYTE.test(text)) return Buffer.from(text);
  const parts = text.split(new RegExp(`(${RAW_BYTE.source})`, 'u'));
  return Buffer.concat(parts.map((part, index) => (index % 2 ? Buffer.of(decodeRawByte(part)) : Buffer.from(part))));
}
