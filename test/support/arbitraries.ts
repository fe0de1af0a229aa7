import fc from 'fast-check';

/** The same cases on every run, so that a failure can be reproduced. */
export const SEEDED = { seed: 20_260_324, numRuns: 400 };

const UNUSUAL_TEXTS = [
  '\ufeff',
  '\r',
  '\n',
  '\r\n',
  '\n\n',
  '\0',
  '\t',
  ' ',
  '  ',
  '\u00a0',
  '\u2028',
  '\u200b',
  '😀',
  '记忆',
  'память',
];
const MARKDOWN = [
  '# ',
  '## ',
  '- ',
  '1. ',
  '> ',
  '---',
  '```',
  '**',
  '`',
  '_',
  '\\',
  '&amp;',
  '<agent-name>',
  '<!-- c -->',
  '| a | b |',
  'word',
  'two words',
];
const BROKEN = [[0xe9], [0xff, 0xfe], [0xe2, 0x82], [0xf0, 0x9f, 0x98], [0xc0, 0xaf], [0xed, 0xa0, 0x80], [0x80]];

/** Files as people and programs really leave them. */
export const fileBytes = fc
  .array(
    fc.oneof(
      { weight: 8, arbitrary: fc.constantFrom(...UNUSUAL_TEXTS, ...MARKDOWN).map((text) => Buffer.from(text)) },
      { weight: 1, arbitrary: fc.constantFrom(...BROKEN).map((bytes) => Buffer.from(bytes)) },
      { weight: 1, arbitrary: fc.uint8Array({ maxLength: 4 }).map((bytes) => Buffer.from(bytes)) },
    ),
    { maxLength: 60, size: 'max' },
  )
  .map((parts) => Buffer.concat(parts));

const LINES = [
  ...['Facts', 'People', 'Tools'].map((title) => `## ${title}`),
  ...['red', 'green', 'blue', 'amber', 'teal'].flatMap((colour) => [
    `- ${colour}`,
    `- ${colour} ${colour}ish x`,
    `  - under ${colour}`,
  ]),

  '---',
  '- state: todo',
  '- state: done',
  'Some prose.',
  'More 记忆 \udce9 prose.',
  '| a | b |',
  '```sh\n# no heading\n\nls\n```',
];
const line = fc.record({
  text: fc.constantFrom(...LINES),
  ending: fc.constantFrom('\n', '\n', '\r\n'),
  gap: fc.constantFrom('', '', '\n', ' \r\n'),
});
const edit = fc.record({
  kind: fc.constantFrom('insert', 'insert', 'remove', 'replace', 'move'),
  at: fc.nat(),
  to: fc.nat(),
  line,
});

function edited(lines, edits) {
  const next = [...lines];
  for (const { kind, at, to, line: added } of edits) {
    const [taken] = next.splice(
      at % (next.length + 1),
      kind === 'insert' ? 0 : 1,
      ...(kind === 'insert' || kind === 'replace' ? [added] : []),
    );
    if (kind === 'move' && taken) next.splice(to % (next.length + 1), 0, taken);
  }
  return next;
}

/** A base, and two texts made from it. Lines repeat often, which is the hard case. */
export const threeTexts = fc
  .record({
    lines: fc.array(line, { maxLength: 14, size: 'max' }),
    edits: fc.tuple(fc.array(edit, { maxLength: 5 }), fc.array(edit, { maxLength: 5 })),
    bom: fc.constantFrom('', '', '\ufeff'),
    bare: fc.tuple(fc.boolean(), fc.boolean(), fc.boolean()),
  })
  .map(({ lines, edits, bom, bare }) => {
    const [base, work, approved] = [lines, ...edits.map((each) => edited(lines, each))].map((some, side) => {
      const text = some.map(({ gap, text: body, ending }) => gap + body + ending).join('');
      return bom + (bare[side] ? text.replace(/\r?\n$/, '') : text);
    });
    return { base, work, approved };
  });
