// Checks an action against constraints in two steps, so that the regular expression engine is loaded only when it is needed.
import {
  getSeverity,
  hasMatchers,
  SEVERITIES,
  type BaseConstraint,
  type Matcher,
  type Severity,
} from '../constraints/constraint.ts';
import type { ActionLocation, PlannedAction, ProgramRun, TouchedPath } from './action.ts';
import { createProgramMatcher, getProgramName, matchCommand } from './match-command.ts';
import { extractActionWords, matchMention, type ActionWords } from './match-mentions.ts';
import { matchPath, resolveActionPath } from './match-path.ts';
import { changesFiles } from './operands.ts';
import { mayMatch } from './pattern-prefilter.ts';
import { analyzeShellCommand } from './shell.ts';
import { getToolAliases, matchesToolName } from './tools.ts';

/** One value of a constraint's matcher, and the words of the action that it matched. */
interface MatchedValue {
  readonly matcher: Matcher;
  readonly value: string;
  readonly words: readonly string[];
}

export interface ConstraintMatch {
  readonly constraint: BaseConstraint;
  readonly values: readonly MatchedValue[];
}

export interface Verdict {
  readonly verdict: Severity | 'allow';
  /** The strongest first. */
  readonly matches: readonly ConstraintMatch[];
}

/** A constraint whose matchers all match, apart from `pattern`. If it has patterns, one of them must still match. */
export interface CandidateMatch extends ConstraintMatch {
  readonly patterns: readonly string[];
  readonly texts: readonly string[];
}

/** An action is analyzed once, and the result is used for all constraints. */
interface ActionAnalysis {
  readonly location: ActionLocation;
  readonly runs: readonly ProgramRun[];
  readonly paths: readonly TouchedPath[];
  readonly tool: string | undefined;
  readonly toolAliases: readonly string[];
  readonly words: ActionWords;
  /** The texts that patterns are tried on: those of the action, and the command line of each program that it starts. */
  readonly patternTexts: readonly string[];
  readonly lowerText: string;
}

function analyzeAction(action: PlannedAction, location: ActionLocation): ActionAnalysis {
  const { command, paths = [], effect, tool, texts = [], words } = action;
  const { home } = location;
  const cwd = resolveActionPath(action.cwd ?? '.', location.cwd, home);
  const script = analyzeShellCommand(command ?? '', cwd, home);
  const changes = effect === 'read' ? undefined : ('it' as const);
  const toolPaths = paths.map((rawPath) => ({ rawPath, path: resolveActionPath(rawPath, cwd, home), changes }));
  const literalTexts = [...paths, ...texts, tool ?? '', words ?? ''];
  const patternTexts = [...new Set([command ?? '', ...script.lines, ...literalTexts])].filter(Boolean);
  return {
    location,
    runs: script.runs,
    paths: [...toolPaths, ...script.paths],
    toolAliases: getToolAliases(action),
    words: extractActionWords([...script.words, ...literalTexts]),
    patternTexts,
    lowerText: patternTexts.join('\n').toLowerCase(),
    tool,
  };
}

/** Returns the first value that matches, an empty list if the constraint does not use this matcher, or undefined if none matches. */
function matchFirstValue(
  constraint: BaseConstraint,
  matcher: Matcher,
  matchValue: (value: string) => string | readonly string[] | undefined,
): MatchedValue[] | undefined {
  for (const value of constraint[matcher]) {
    const words = matchValue(value);
    if (words !== undefined) return [{ matcher, value, words: [words].flat() }];
  }
  return constraint[matcher].length === 0 ? [] : undefined;
}

/** If a constraint has a command and a path, the path must belong to that command: `rm a; cat b` does not remove `b`. */
function matchCommandAndPath(
  constraint: BaseConstraint,
  analysis: ActionAnalysis,
  changesOnly: boolean,
): MatchedValue[] | undefined {
  const { runs, paths: allPaths, location } = analysis;
  // The files that `xargs rm` gets are not known, so any path in the command could be one of them.
  const onlyChanged =
    changesOnly && !runs.some((run) => run.hasUnknownArgs && changesFiles(getProgramName(run.program)));
  const matchPaths = (paths: readonly TouchedPath[]): MatchedValue[] | undefined => {
    const relevant = onlyChanged ? paths.filter(({ changes }) => changes) : paths;
    return matchFirstValue(constraint, 'path', (glob) => matchPath(glob, relevant, location)?.rawPath);
  };
  if (constraint.command.length === 0) return matchPaths(allPaths);

  const programs = constraint.command.map(createProgramMatcher);
  const triedPaths = new Set<ProgramRun['paths']>();
  for (const run of runs) {
    const command =
      programs.some((test) => test(getProgramName(run.program))) &&
      matchFirstValue(constraint, 'command', (value) => matchCommand(run, value));
    const runPaths = run.hasUnknownArgs ? allPaths : run.paths;
    if (!command || triedPaths.has(runPaths)) continue;
    const path = matchPaths(runPaths);
    if (path) return [...command, ...path];
    triedPaths.add(runPaths);
  }
  return undefined;
}

function matchConstraint(constraint: BaseConstraint, analysis: ActionAnalysis): CandidateMatch | undefined {
  const matchTool = (names: readonly string[], words?: readonly string[]): MatchedValue[] | undefined =>
    matchFirstValue(constraint, 'tool', (glob) =>
      matchesToolName(names, glob) ? (words ?? analysis.tool ?? glob) : undefined,
    );
  const toolMatch = matchTool(analysis.toolAliases);
  // A shell command that changes a file counts as the `write` tool.
  const asWrite = !toolMatch && constraint.path.length > 0 && analysis.toolAliases.includes('shell');
  const tool = asWrite ? matchTool(['write'], []) : toolMatch;
  const target = tool && matchCommandAndPath(constraint, analysis, asWrite);
  const mention = target && matchFirstValue(constraint, 'mentions', (glob) => matchMention(analysis.words, glob));
  if (!mention) return undefined;
  const patterns = constraint.pattern.filter((pattern) => mayMatch(pattern, analysis.lowerText));
  if (patterns.length === 0 && constraint.pattern.length > 0) return undefined;
  return { constraint, values: [...target, ...mention, ...tool], patterns, texts: analysis.patternTexts };
}

/** A description in words has no command, path or tool, so only `mentions` and `pattern` can apply to it. */
export const withTextMatchersOnly = (constraint: BaseConstraint): BaseConstraint => ({
  ...constraint,
  command: [],
  path: [],
  tool: [],
});

function matchDescribedAction(constraint: BaseConstraint, analysis: ActionAnalysis): CandidateMatch | undefined {
  const textOnly = withTextMatchersOnly(constraint);
  const candidate = hasMatchers(textOnly) ? matchConstraint(textOnly, analysis) : undefined;
  return candidate && { ...candidate, constraint };
}

export function findCandidateMatches(
  constraints: readonly BaseConstraint[],
  action: PlannedAction,
  location: ActionLocation,
): CandidateMatch[] {
  const analysis = analyzeAction(action, location);
  const wordsAnalysis = action.words ? analyzeAction({ words: action.words }, location) : undefined;
  return constraints
    .filter(hasMatchers)
    .flatMap(
      (constraint) =>
        matchConstraint(constraint, analysis) ??
        (wordsAnalysis && matchDescribedAction(constraint, wordsAnalysis)) ??
        [],
    );
}

export type PatternMatcher = (pattern: string, texts: readonly string[]) => string | undefined;

export function decideVerdict(candidates: readonly CandidateMatch[], search: PatternMatcher): Verdict {
  const strength = ({ constraint }: ConstraintMatch): number => SEVERITIES.indexOf(getSeverity(constraint));
  const matches = candidates
    .flatMap(({ constraint, values, patterns, texts }): ConstraintMatch | [] => {
      const match = matchFirstValue({ ...constraint, pattern: patterns }, 'pattern', (pattern) =>
        search(pattern, texts),
      );
      return match ? { constraint, values: [...values, ...match] } : [];
    })
    .toSorted((a, b) => strength(b) - strength(a));
  return { verdict: matches[0] ? getSeverity(matches[0].constraint) : 'allow', matches };
}

const MAX_MATCHED_LENGTH = 200;

export const getMatchedWords = ({ values }: ConstraintMatch): string[] =>
  values.map(({ words }) => words.join(' ').slice(0, MAX_MATCHED_LENGTH)).filter(Boolean);
