import JSON5 from 'json5';
import { getErrorMessage, StewardError } from '../../../base/errors.ts';
import { isBlank, splitBom } from '../../../base/text/lines.ts';
import { asArray, asRecord, getNested, type UnknownRecord } from '../../../base/unknown-values.ts';
import type { Host } from '../boot/host.ts';
import { JsonText, type JsonPath } from './json-text.ts';

/** A runtime's configs, with pending edits applied on top. This class never writes to disk. */
export class ConfigEditor {
  /** The new text of each edited file. Null deletes the file. */
  readonly edits = new Map<string, string | null>();

  /** `wereEmpty` names the lists and tables that the user had left empty. They are kept when Steward disconnects. */
  constructor(
    private readonly host: Host,
    readonly wereEmpty = new Set<string>(),
  ) {}

  text(file: string): string | undefined {
    const text = this.edits.has(file) ? this.edits.get(file) : this.host.read(file);
    if (text !== undefined || !this.host.stat(file)) return text ?? undefined;
    throw new StewardError(
      'invalid',
      `${file} cannot be read as a file.`,
      'Check that it is a file, and that you have permission to read it.',
    );
  }

  write(file: string, text: string | null): void {
    if ((text ?? undefined) === this.host.read(file)) this.edits.delete(file);
    else this.edits.set(file, text);
  }

  /** Configs contain credentials, so the error never quotes the text. */
  parse<T>(file: string, work: (text: string) => T): T {
    const text = splitBom(this.text(file) ?? '')[1];
    try {
      return work(text);
    } catch (error) {
      const { lineNumber, line = lineNumber } = asRecord(error);
      const cause =
        typeof line === 'number'
          ? `it has a syntax error on line ${line}`
          : getErrorMessage(error).split('\n', 1).join('');
      throw new StewardError(
        'invalid',
        `${file} cannot be edited: ${cause}.`,
        'Fix the file and try again. Nothing was changed.',
      );
    }
  }

  /** Edits the text after any byte order mark. */
  edit(file: string, work: (text: string) => string | null): void {
    const edited = this.parse(file, work);
    this.write(file, edited === null ? null : splitBom(this.text(file) ?? '')[0] + edited);
  }

  get(file: string, path: JsonPath): unknown {
    return this.parse(file, (text) => (isBlank(text) ? undefined : getNested(JSON5.parse(text), path)));
  }

  set(file: string, path: JsonPath, value: unknown): void {
    if (JSON.stringify(this.get(file, path)) === JSON.stringify(value)) return;
    this.edit(file, (text) => {
      const json = new JsonText(isBlank(text) ? '{}\n' : text);
      for (let depth = 0; depth < path.length; depth++)
        if (this.text(file) !== undefined && json.isEmpty(path.slice(0, depth)))
          this.wereEmpty.add([file, ...path.slice(0, depth)].join(' '));
      return json.with(path, value).text;
    });
  }

  /** Sets these fields of a table, and keeps its other fields. */
  assign(file: string, path: JsonPath, fields: UnknownRecord): void {
    if (this.get(file, path) === undefined) return this.set(file, path, fields);
    for (const [key, value] of Object.entries(fields)) this.set(file, [...path, key], value);
  }

  addToList(file: string, path: JsonPath, item: string): void {
    const list = asArray(this.get(file, path));
    if (!list.includes(item)) this.set(file, [...path, list.length], item);
  }

  removeFromList(file: string, path: JsonPath, item: string): void {
    const at = asArray(this.get(file, path)).indexOf(item);
    if (at !== -1) this.remove(file, [...path, at]);
  }

  /** Also removes every parent that becomes empty, including the file itself. */
  remove(file: string, path: JsonPath): void {
    if (this.get(file, path) === undefined) return;
    this.edit(file, (text) => {
      let json = new JsonText(text).without(path);
      for (
        let parent = path.slice(0, -1);
        json.isEmpty(parent) && !this.wereEmpty.has([file, ...parent].join(' '));
        parent = parent.slice(0, -1)
      ) {
        if (parent.length === 0) return json.text.trim() === '{}' ? null : json.text;
        json = json.without(parent);
      }
      return json.text;
    });
  }
}
