// How the simulation reads a file. It shares no code with the product, and knows only the text that writer.ts makes:
// every line holds a tag such as `k17`, which it keeps when it is reworded, or is one of a few that repeat.

export const tagOf = (text) => /\b[hkpft]\d+\b/.exec(text)?.[0];
export const isBlank = (text) => text.trim() === '';
export const isFence = (text) => text.startsWith('```');
export const isHeading = (text) => /^(?!- )/.test(text) && tagOf(text)?.startsWith('h');
const isUnderline = (text) => /^(?:={4,}|-{4,})$/.test(text);
const belongsToLineAbove = (text) => text.startsWith('  ') || text.startsWith('| ---');

/** Headings and the frames of tables come and go with the lines under them, without a decision of their own. */
export const isFrame = (key) => isHeading(key.split('>').at(-1)) || /^\| Name|>\| ---/.test(key);

export function split(text) {
  return [...text.matchAll(/([^\r\n]*)(\r\n|\r|\n|$)/g)]
    .filter(([whole]) => whole !== '')
    .map(([, line, ending]) => ({ text: line, ending }));
}

export const join = (lines) => lines.map(({ text, ending }) => text + ending).join('');

/**
 * Each line that says something, with a key that names it in the whole fleet. A line that repeats is named with the item
 * or heading that it belongs to, or with `*` where the excerpt does not show that.
 */
export function describe(texts, firstHeading = '') {
  let [heading, item, isFenced] = [firstHeading, '*', false];
  return texts.flatMap((text) => {
    if (isFence(text)) isFenced = !isFenced;
    if (isBlank(text) || isFence(text) || isUnderline(text)) return [];
    const tag = tagOf(text);
    const owner = belongsToLineAbove(text) ? item : heading;
    if (isHeading(text)) heading = tag;
    if (!belongsToLineAbove(text)) item = tag ?? '*';
    return {
      text,
      tag,
      owner,
      isFenced,
      key: tag ? text.replace(/ (?:ghp_\w+|\[secret masked\]\S*)/, '') : `${owner}>${text}`,
    };
  });
}

export const linesIn = (text) => describe(split(text).map((line) => line.text));
export const keysIn = (files) =>
  new Set(Object.values<string>(files).flatMap((text) => linesIn(text).map(({ key }) => key)));

/** The keys of a change's `added` or `removed`. */
export const keysOf = (change, side) => describe(change[side], tagOf(change.heading) ?? '').map(({ key }) => key);

/** Whether a set has this key. On either side, `*` stands for any item. */
export function has(keys, key) {
  if (keys.has(key) || keys.has(key.replace(/^\w*>/, '*>'))) return true;
  return key.startsWith('*>') && [...keys].some((other) => other.endsWith(key.slice(1)));
}

export const without = (keys, others) => [...keys].filter((key) => !others.has(key));
