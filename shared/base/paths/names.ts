// Names that not every disk can hold.

/** Equal for names that are one file on a disk that ignores case. */
export const folded = (name: string): string => name.normalize().toLowerCase();

/** Two of these names that differ only in case. */
export function twinsAmong(names: readonly string[]): [first: string, second: string] | undefined {
  const seen = new Map<string, string>();
  for (const name of names) {
    const first = seen.get(folded(name));
    if (first !== undefined) return [first, name];
    seen.set(folded(name), name);
  }
  return undefined;
}

/** Why Windows would refuse this relative path, or take it for another, if it would. */
export function windowsFault(path: string): string | undefined {
  for (const part of path.split('/').filter((each) => each !== '.' && each !== '..')) {
    // After a colon comes the name of a hidden stream in another file.
    const character = /[<>:"|?*]/.exec(part)?.[0];
    if (character) return `Windows allows no ${character} in a name`;
    if (/[. ]$/.test(part)) return 'Windows drops a dot or a space from the end of a name';
    const device = /^(con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[1-9¹²³]) *(?:\.|$)/i.exec(part)?.[1];
    if (device) return `Windows keeps the name ${device.toUpperCase()} for a device`;
    if (/^git~\d$/i.test(part)) return `Windows takes ${part} for .git`;
  }
  return undefined;
}
