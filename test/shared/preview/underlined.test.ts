import { expect, test } from 'vitest';
import { parseDoc } from '../../../shared/base/text/units.ts';
import { movePartsOut, withoutParts } from '../../../shared/preview/fit/moves.ts';
import { listEntryParts, listSectionParts } from '../../../shared/preview/fit/parts.ts';

const TEXT = `Memory
======

Shop
----

- Opens at nine.

- Shuts at five.

Depot
-----
- Has a van.
### Van
- Is red.

Office
------

- Has a kettle.
`;
const headingsOf = (text) => parseDoc(text).units.flatMap(({ level, text: own }) => (level ? own.split('\n')[0] : []));

test.each(['\n', '\r\n', '\r'])('underlined headings stay headings through a move, with %j endings', (ending) => {
  const text = TEXT.replaceAll('\n', ending);
  expect(listSectionParts(text).map(({ title }) => title)).toEqual(['Shop', 'Depot', 'Office']);
  const van = listSectionParts(text, ({ title }) => title === 'Depot').filter(({ title }) => title === 'Van');
  expect(headingsOf(withoutParts(text, van))).toEqual(['Memory', 'Shop', 'Depot', 'Office']);

  const [left, notes] = movePartsOut(text, listEntryParts(text).slice(1, 2), '', 'notes.md');
  expect(headingsOf(left)).toEqual(headingsOf(text));
  expect(notes).toBe('Shop\n----\n\n- Shuts at five.\n'.replaceAll('\n', ending));
});
