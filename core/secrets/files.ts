import type { Files } from '../../shared/files/paths.ts';
import { masked, type Finding, type Secret } from '../../shared/secrets/secret.ts';
import { lineAt } from '../../shared/text/lines.ts';
import { secretsIn } from './scan.ts';

/** A dump of keys needs no longer list than this to be found. */
const MOST_TOLD = 20;

/** Tells a secret from a false alarm, and from what has left the machine already. */
export class Sieve {
  constructor(
    private readonly idOf: (value: string) => string,
    private readonly falseAlarms: readonly string[],
    private readonly known: () => readonly string[],
  ) {}

  readonly passes = ({ value }: Finding): boolean =>
    this.falseAlarms.includes(this.idOf(value)) || this.known().some((text) => text.includes(value));

  /** By file, for those that hold any. */
  async secretsIn(files: Files): Promise<Map<string, Secret[]>> {
    const found = new Map<string, Secret[]>();
    for (const [file, text] of Object.entries(files)) {
      const stopped = async (each: string): Promise<Finding[]> =>
        (await secretsIn(each)).filter((finding) => !this.passes(finding));
      const [inName, inText] = [await stopped(file), await stopped(text)];
      const told = (line: number, { value, kind }: Finding): Secret => ({
        id: this.idOf(value),
        path: masked(file, inName),
        line,
        kind,
      });
      const secrets = [
        ...inName.map((each) => told(0, each)),
        ...inText.slice(0, MOST_TOLD).map((each) => told(lineAt(text, each.from), each)),
      ];
      if (secrets.length > 0) found.set(file, secrets);
    }
    return found;
  }
}
