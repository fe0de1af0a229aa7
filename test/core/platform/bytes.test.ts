import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as Y from 'yjs';
import { decodeText, encodeText } from '../../../core/platform/disk/codec.ts';
import { createTextReader, writeDraftText } from '../../../renderer/features/files/draft-text.ts';
import { shortHash } from '../../../shared/base/text/hash.ts';
import { replaceRawBytes, utf8Length } from '../../../shared/base/text/raw-bytes.ts';
import { fileBytes, SEEDED } from '../../support/arbitraries.ts';
import { World } from '../../support/world.ts';

/** A draft as it is after being stored and loaded again. */
function reloaded(doc) {
  const next = new Y.Doc();
  Y.applyUpdate(next, Y.encodeStateAsUpdate(doc));
  return next.getXmlFragment('lines');
}

function draftOf(text) {
  const doc = new Y.Doc();
  writeDraftText(doc.getXmlFragment('lines'), text);
  return reloaded(doc);
}

test('any bytes survive conversion to text and back, and decode as a runtime decodes them', () => {
  fc.assert(
    fc.property(fc.oneof(fileBytes, fc.uint8Array()), (data) => {
      const [bytes, text] = [Buffer.from(data), decodeText(data)];
      expect(encodeText(text)).toEqual(bytes);
      expect(utf8Length(text)).toBe(bytes.length);
      expect(replaceRawBytes(text)).toBe(bytes.toString('utf8'));
    }),
    { ...SEEDED, numRuns: 3_000 },
  );
});

test('opening a file into a draft and saving it changes no byte', async () => {
  const world = new World();
  const place = { root: world.path('ws'), path: 'MEMORY.md' };
  await fc.assert(
    fc.asyncProperty(fileBytes, async (bytes) => {
      world.write({ 'ws/MEMORY.md': bytes });
      const { text } = await world.call('files.read', place);
      fs.rmSync(world.path('ws/MEMORY.md'));
      await world.call('files.save', { ...place, text: createTextReader(draftOf(text))(), base: null });
      expect(fs.readFileSync(world.path('ws/MEMORY.md'))).toEqual(bytes);
    }),
    SEEDED,
  );
});

test('editing one word changes one word', async () => {
  const world = new World();
  const place = { root: world.path('ws'), path: 'MEMORY.md' };
  await fc.assert(
    fc.asyncProperty(fileBytes, fileBytes, async (before, after) => {
      world.write({ 'ws/MEMORY.md': Buffer.concat([before, Buffer.from('Tuesday'), after]) });
      const { text } = await world.call('files.read', place);
      const draft = draftOf(text);
      const [part] = draft.createTreeWalker((node) => node instanceof Y.XmlText && node.toJSON().includes('Tuesday'));
      const at = part.toJSON().indexOf('Tuesday');
      part.delete(at, 'Tuesday'.length);
      part.insert(at, 'Friday');

      await world.call('files.save', {
        ...place,
        text: createTextReader(reloaded(draft.doc))(),
        base: shortHash(text),
      });
      expect(fs.readFileSync(world.path('ws/MEMORY.md'))).toEqual(
        Buffer.concat([before, Buffer.from('Friday'), after]),
      );
    }),
    SEEDED,
  );
});

test('a draft can be turned into any other text', () => {
  fc.assert(
    fc.property(fileBytes, fileBytes, (first, second) => {
      const draft = draftOf(decodeText(first));
      writeDraftText(draft, decodeText(second));
      expect(createTextReader(draft)()).toBe(decodeText(second));
    }),
    SEEDED,
  );
});
