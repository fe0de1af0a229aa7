// Options that commands in several groups take.
import path from 'node:path';
import { InvalidArgumentError, Option } from 'commander';

/** Parses a path from the command line. The core takes only absolute paths. */
export const toAbsolutePath = (file: string): string => path.resolve(file);

/** For an option that may be given several times. */
export const collectValues = (value: string, earlier: string[] = []): string[] => [...earlier, value];

function parseSeconds(text: string): number {
  if (/^[1-9]\d{0,4}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number of seconds, from 1 to 99999.');
}

export const createIntervalOption = (): Option =>
  new Option('--interval <seconds>', 'the pause between rounds').argParser(parseSeconds).default(60);
