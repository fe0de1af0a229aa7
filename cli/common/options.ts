// Options that commands in several groups take.
import path from 'node:path';
import { InvalidArgumentError, Option, type Command } from 'commander';

/** Parses a path from the command line. The core takes only absolute paths. */
export const toAbsolutePath = (file: string): string => path.resolve(file);

/** For an option that may be given several times. */
export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export const inFleet = (command: Command): Command =>
  command.option('--fleet <dir>', 'the fleet’s folder (default: here)');

export const atWorkspace = (command: Command): Command =>
  command.addOption(
    new Option('--workspace <dir>', 'the agent’s workspace').argParser(toAbsolutePath).default(process.cwd(), '"."'),
  );

function seconds(text: string): number {
  if (/^[1-9]\d{0,4}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number of seconds, from 1 to 99999.');
}

export const intervalOption = (): Option =>
  new Option('--interval <seconds>', 'the pause between rounds').argParser(seconds).default(60);
