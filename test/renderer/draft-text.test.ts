import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as Y from 'yjs';
import { createTextReader, writeDraftText } from '../../renderer/features/files/draft-text.ts';
import { SEEDED } from '../support/arbitraries.ts';

const splices = fc.array(fc.tuple(fc.nat(200), fc.nat(120), fc.nat(120), fc.constantFrom('\n', '\r\n', '\n\n')));

test('a draft returns each text that is written to it, and keeps no empty chunk', () => {
  fc.assert(
    fc.property(splices, (edits) => {
      const doc = new Y.Doc();
      const fragment = doc.getXmlFragment('lines');
      const read = createTextReader(fragment);
      const lines = [];
      for (const [turn, [at, removed, added, ending]] of edits.entries()) {
        lines.splice(at, removed, ...Array.from({ length: added }, (_, n) => `${turn}.${n}${ending}`));
        lines.splice(removed, 1, `${turn}\0${ending}`);
        doc.transact(() => writeDraftText(fragment, lines.join('')));
        expect(read()).toBe(lines.join(''));
        expect(fragment.toArray().map((sheet) => sheet.length)).not.toContain(0);
      }
    }),
    SEEDED,
  );
});
