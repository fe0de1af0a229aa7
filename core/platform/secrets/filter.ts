import { memoize } from '../../../shared/base/memoize.ts';
import type { Files } from '../../../shared/base/paths/files.ts';
import { getLineNumber, isBlank } from '../../../shared/base/text/lines.ts';
import {
  findOccurrences,
  isDistinctive,
  maskRanges,
  removeLinesInRanges,
  type ReportedSecret,
  type SecretMatch,
} from '../../../shared/documents/secrets/secret.ts';
import { scanForSecrets } from './scan.ts';

/** Reporting this many is enough to show that a file is full of keys. */
export const MAX_SECRETS_PER_FILE = 20;

/** Finds secrets, except false alarms and values that have already left the machine. */
export class SecretFilter {
  /** Memoised, because each call searches all the synced texts. */
  readonly #isAllowed = memoize(
    (value: string) =>
      this.falseAlarms.includes(this.getId(value)) || this.getSyncedTexts().some((text) => text.includes(value)),
  );

  constructor(
    readonly getId: (value: string) => string,
    private readonly falseAlarms: readonly string[],
    private readonly getSyncedTexts: () => readonly string[],
  ) {}

  readonly isAllowed = ({ value }: Pick<SecretMatch, 'value'>): boolean => this.#isAllowed(value);

  async scanText(text: string): Promise<SecretMatch[]> {
    return (await scanForSecrets(text)).filter((finding) => !this.isAllowed(finding));
  }

  /** Returns only the files that contain secrets. */
  async scanFiles(files: Files): Promise<Map<string, ReportedSecret[]>> {
    const byFile = new Map<string, ReportedSecret[]>();
    for (const [file, text] of Object.entries(files)) {
      const [inName, inText] = [await this.scanText(file), await this.scanText(text)];
      const toReport = (line: number, { value, kind }: SecretMatch): ReportedSecret => ({
        id: this.getId(value),
        path: maskRanges(file, inName),
        line,
        kind,
      });
      const secrets = [
        ...inName.map((each) => toReport(0, each)),
        ...inText.slice(0, MAX_SECRETS_PER_FILE).map((each) => toReport(getLineNumber(text, each.from), each)),
      ];
      if (secrets.length > 0) byFile.set(file, secrets);
    }
    return byFile;
  }

  /** For files that will be approved, which must not contain masks. A file with a secret in its name is left out. */
  async withoutSecretLines(all: Files): Promise<{ files: Files; secrets: ReportedSecret[] }> {
    const byFile = await this.scanFiles(all);
    const findings = new Map<string, SecretMatch[]>();
    for (const file of byFile.keys()) findings.set(file, await this.scanText(all[file] ?? ''));
    const values = [...new Set([...findings.values()].flat().map(({ value }) => value))].filter(isDistinctive);
    const files: Record<string, string> = {};
    for (const [file, text] of Object.entries(all)) {
      const ranges = [...(findings.get(file) ?? []), ...values.flatMap((value) => findOccurrences(value, text))];
      const remaining = ranges.length > 0 ? removeLinesInRanges(text, ranges) : text;
      if (byFile.get(file)?.[0]?.line !== 0 && (remaining === text || !isBlank(remaining))) files[file] = remaining;
    }
    return { files, secrets: [...byFile.values()].flat() };
  }
}
