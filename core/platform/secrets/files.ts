import { memoised } from '../../../shared/base/memoize.ts';
import type { Files } from '../../../shared/base/paths/paths.ts';
import { isBlank, lineAt } from '../../../shared/base/text/lines.ts';
import {
  isDistinctive,
  masked,
  placesOf,
  withoutLinesAt,
  type Finding,
  type Secret,
} from '../../../shared/documents/secrets/secret.ts';
import { secretsIn } from './scan.ts';

/** This many are enough to find a file that is full of keys. */
export const MOST_TOLD = 20;

/** Finds secrets, except false alarms and values that have already left the machine. */
export class Sieve {
  /** Memoised, because each call searches all the known texts. */
  readonly #passes = memoised(
    (value: string) => this.falseAlarms.includes(this.idOf(value)) || this.known().some((text) => text.includes(value)),
  );

  constructor(
    readonly idOf: (value: string) => string,
    private readonly falseAlarms: readonly string[],
    private readonly known: () => readonly string[],
  ) {}

  readonly passes = ({ value }: Pick<Finding, 'value'>): boolean => this.#passes(value);

  async findingsIn(text: string): Promise<Finding[]> {
    return (await secretsIn(text)).filter((finding) => !this.passes(finding));
  }

  /** Returns only the files that contain secrets. */
  async secretsIn(files: Files): Promise<Map<string, Secret[]>> {
    const found = new Map<string, Secret[]>();
    for (const [file, text] of Object.entries(files)) {
      const [inName, inText] = [await this.findingsIn(file), await this.findingsIn(text)];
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

  /** For files that will be approved, which must not contain masks. A file with a secret in its name is left out. */
  async withoutSecretLines(all: Files): Promise<{ files: Files; secrets: Secret[] }> {
    const found = await this.secretsIn(all);
    const findings = new Map<string, Finding[]>();
    for (const file of found.keys()) findings.set(file, await this.findingsIn(all[file] ?? ''));
    const values = [...new Set([...findings.values()].flat().map(({ value }) => value))].filter(isDistinctive);
    const files: Record<string, string> = {};
    for (const [file, text] of Object.entries(all)) {
      const places = [...(findings.get(file) ?? []), ...values.flatMap((value) => placesOf(value, text))];
      const left = places.length > 0 ? withoutLinesAt(text, places) : text;
      if (found.get(file)?.[0]?.line !== 0 && (left === text || !isBlank(left))) files[file] = left;
    }
    return { files, secrets: [...found.values()].flat() };
  }
}
