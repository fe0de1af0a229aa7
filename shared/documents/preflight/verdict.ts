// Checks an action against rules in two steps, so that the regular expression engine is loaded only when it is needed.
import {
  hasMatchers,
  SEVERITIES,
  severityOf,
  type Matcher,
  type Rule,
  type Severity,
} from '../constraints/constraint.ts';
import type { Action, Place, Run, Touched } from './action.ts';
import { commandIn, programName, programTest } from './command.ts';
import { mayMatch } from './literals.ts';
import { mentionIn, wordsIn, type Words } from './mentions.ts';
import { changesFiles } from './operands.ts';
import { pathMatching, resolved } from './paths.ts';
import { readScript } from './shell.ts';
import { isToolNamed, toolNames } from './tools.ts';

/** One of a rule's values, and the words of the action that it matched. */
export interface Part {
  readonly matcher: Matcher;
  readonly value: string;
  readonly words: readonly string[];
}

export interface Match {
  readonly rule: Rule;
  readonly parts: readonly Part[];
}

export interface Verdict {
  readonly verdict: Severity | 'allow';
  /** The strongest first. */
  readonly matches: readonly Match[];
}

/** A rule whose other matchers all match. If it has patterns, one of them must still match. */
export interface Candidate extends Match {
  readonly patterns: readonly string[];
  readonly texts: readonly string[];
}

/** An action is analyzed once, and the result is used for all rules. */
interface Reading {
  readonly runs: readonly Run[];
  readonly touched: readonly Touched[];
  readonly tool: string | undefined;
  readonly tools: readonly string[];
  readonly words: Words;
  /** The texts that patterns are tried on: those of the action, and the command line of each program that it starts. */
  readonly searched: readonly string[];
  readonly lowerText: string;
}

function read(action: Action, place: Place): Reading {
  const { command, paths = [], effect, tool, texts = [], words } = action;
  const cwd = resolved(action.cwd ?? '.', place.cwd, place.home);
  const script = readScript(command ?? '', cwd, place.home);
  const changes = effect === 'read' ? undefined : ('it' as const);
  const named = paths.map((written): Touched => ({ written, path: resolved(written, cwd, place.home), changes }));
  const said = [...paths, ...texts, tool ?? '', words ?? ''];
  const searched = [...new Set([command ?? '', ...script.lines, ...said])].filter(Boolean);
  return {
    runs: script.runs,
    touched: [...named, ...script.touched],
    tools: toolNames(action),
    words: wordsIn([...script.words, ...said]),
    searched,
    lowerText: searched.join('\n').toLowerCase(),
    tool,
  };
}

/** Returns the first value that matches, an empty list if the rule does not use this matcher, or undefined if none matches. */
function first(
  rule: Rule,
  matcher: Matcher,
  wordsFor: (value: string) => readonly string[] | undefined,
): Part[] | undefined {
  for (const value of rule[matcher]) {
    const words = wordsFor(value);
    if (words) return [{ matcher, value, words }];
  }
  return rule[matcher].length === 0 ? [] : undefined;
}

const listOf = (word: string | undefined): string[] | undefined => (word === undefined ? undefined : [word]);

/** If a rule has a command and a path, the path must belong to that command: `rm a; cat b` does not remove `b`. */
function commandAndPath(
  rule: Rule,
  { runs, touched }: Reading,
  place: Place,
  changesOnly: boolean,
): Part[] | undefined {
  // The files that `xargs rm` gets are not known, so any path in the command could be one of them.
  const onlyChanged = changesOnly && !runs.some((run) => run.isOpen && changesFiles(programName(run.program)));
  const pathAmong = (some: readonly Touched[]): Part[] | undefined =>
    first(rule, 'path', (glob) =>
      listOf(pathMatching(glob, onlyChanged ? some.filter(({ changes }) => changes) : some, place)?.written),
    );
  if (rule.command.length === 0) return pathAmong(touched);

  const programs = rule.command.map(programTest);
  const tried = new Set<Run['touched']>();
  for (const run of runs) {
    const command =
      programs.some((test) => test(programName(run.program))) &&
      first(rule, 'command', (value) => commandIn(run, value));
    const own = run.isOpen ? touched : run.touched;
    if (!command || tried.has(own)) continue;
    const path = pathAmong(own);
    if (path) return [...command, ...path];
    tried.add(own);
  }
  return undefined;
}

function candidateIn(rule: Rule, reading: Reading, place: Place): Candidate | undefined {
  const named = first(rule, 'tool', (glob) => (isToolNamed(reading.tools, glob) ? [reading.tool ?? glob] : undefined));
  // A shell command that changes a file counts as the `write` tool.
  const asWrite = !named && rule.path.length > 0 && reading.tools.includes('shell');
  const tool = asWrite ? first(rule, 'tool', (glob) => (isToolNamed(['write'], glob) ? [] : undefined)) : named;
  const target = tool && commandAndPath(rule, reading, place, asWrite);
  const mention = target && first(rule, 'mentions', (glob) => listOf(mentionIn(reading.words, glob)));
  if (!mention) return undefined;
  const patterns = rule.pattern.filter((pattern) => mayMatch(pattern, reading.lowerText));
  if (patterns.length === 0 && rule.pattern.length > 0) return undefined;
  return { rule, parts: [...target, ...mention, ...tool], patterns, texts: reading.searched };
}

/** A description in words has no command, path or tool, so only `mentions` and `pattern` can apply to it. */
export const forWords = (rule: Rule): Rule => ({ ...rule, command: [], path: [], tool: [] });

function candidateInWords(rule: Rule, reading: Reading, place: Place): Candidate | undefined {
  const inWords = forWords(rule);
  const candidate = hasMatchers(inWords) ? candidateIn(inWords, reading, place) : undefined;
  return candidate && { ...candidate, rule };
}

export function shortlist(rules: readonly Rule[], action: Action, place: Place): Candidate[] {
  const [whole, described] = [read(action, place), action.words ? read({ words: action.words }, place) : undefined];
  return rules
    .filter(hasMatchers)
    .flatMap(
      (rule) => candidateIn(rule, whole, place) ?? (described && candidateInWords(rule, described, place)) ?? [],
    );
}

export type Search = (pattern: string, texts: readonly string[]) => string | undefined;

export function conclude(candidates: readonly Candidate[], search: Search): Verdict {
  const strength = ({ rule }: Match): number => SEVERITIES.indexOf(severityOf(rule));
  const matches = candidates
    .flatMap(({ rule, parts, patterns, texts }): Match | [] => {
      const found = first({ ...rule, pattern: patterns }, 'pattern', (pattern) => listOf(search(pattern, texts)));
      return found ? { rule, parts: [...parts, ...found] } : [];
    })
    .toSorted((a, b) => strength(b) - strength(a));
  return { verdict: matches[0] ? severityOf(matches[0].rule) : 'allow', matches };
}

const LONGEST_PART = 200;

export const matchedWords = ({ parts }: Match): string[] =>
  parts.map(({ words }) => words.join(' ').slice(0, LONGEST_PART)).filter(Boolean);
