// Finds the programs that a shell command would start and the paths that it would use, without running it.
import {
  forEachChild,
  parse,
  type Assignment,
  type Command,
  type Pipeline,
  type Redirection,
  type SyntaxNode,
  type Word,
  type WordPart,
} from 'unbash';
import type { ProgramRun, TouchedPath } from './action.ts';
import { expandBraces } from './glob.ts';
import { getProgramName } from './match-command.ts';
import { resolveActionPath } from './match-path.ts';
import { findFileOperands, looksLikePath, PRINT_PROGRAMS, withoutTextArguments } from './operands.ts';
import { findWrappedCommands } from './wrappers.ts';

/** Wrappers, variables and braces can each multiply the text to read. Above this limit, the command is matched as plain words. */
const getReadBudget = (command: string): number => 100_000 + 8 * command.length;
/** In a command that cannot be parsed, a program's arguments are searched for in this many words, starting at its name. */
const MAX_UNPARSED_WORDS = 64;

interface Scope {
  cwd: string | undefined;
  readonly variables: Map<string, string>;
  /** The text on stdin, if it is written in the command. */
  readonly input: readonly string[];
  readonly hasUnknownArgs: boolean;
}

class ShellAnalysis {
  readonly runs: ProgramRun[] = [];
  /** Each program that the command starts, with its arguments. */
  readonly lines: string[] = [];
  readonly paths: TouchedPath[] = [];
  /** The command's words without their quotes, and with the variables that it sets filled in. */
  readonly words: string[] = [];
  /** The output of the previous command, if it is known without running it, as with `echo`. */
  #lastOutput: readonly string[] = [];
  readonly #folderStack: (string | undefined)[] = [];

  constructor(
    private readonly home: string,
    private readBudget: number,
  ) {}

  #spendBudget(text: string): string {
    this.readBudget -= text.length + 1;
    if (this.readBudget < 0) throw new RangeError('Too much to read');
    return text;
  }

  readScript(text: string, scope: Scope): void {
    if (!this.#visit(parse(this.#spendBudget(text)), scope)) this.readAsWords(text, scope);
  }

  /** Treats every word as a possible program, with the words after it as its arguments. */
  readAsWords(text: string, scope: Scope): void {
    const words = text.split(/[\s"'`;|&()<>]+/).filter(Boolean);
    const paths = this.#addPaths(
      words.filter(looksLikePath).map((rawPath) => ({ rawPath, changes: 'it' })),
      scope,
    );
    words.forEach((program, at) => {
      this.words.push(program);
      this.runs.push({
        program,
        get args() {
          return words.slice(at + 1, at + MAX_UNPARSED_WORDS);
        },
        paths,
        hasUnknownArgs: false,
      });
    });
  }

  #addPaths(operands: readonly Omit<TouchedPath, 'path'>[], { cwd }: Scope): TouchedPath[] {
    const paths = operands.map((operand) => ({
      ...operand,
      path: resolveActionPath(operand.rawPath, cwd, this.home),
    }));
    for (const each of paths) this.paths.push(each);
    return paths;
  }

  #expandPart(part: WordPart, scope: Scope): string {
    if (part.type === 'DoubleQuoted' || part.type === 'LocaleString')
      return part.parts.map((each) => this.#expandPart(each, scope)).join('');
    if (part.type === 'SimpleExpansion') return this.#getVariable(part.text.slice(1), scope) ?? part.text;
    if (part.type === 'ParameterExpansion') {
      const { operation, parameter, text } = part;
      const hasDefault = operation?.type === 'Default' && operation.operator.endsWith('-');
      return this.#getVariable(parameter, scope) ?? (hasDefault ? operation.operand.value : text);
    }
    if (part.type !== 'CommandExpansion') return 'value' in part ? part.value : part.text;
    const inner = part.text.replace(/^(?:\$\(|`)\s*|[)`]$/g, '').trim();
    return (inner === 'pwd' ? scope.cwd : /^(?:which|command -v|echo) ([\w./-]+)$/.exec(inner)?.[1]) ?? part.text;
  }

  #getVariable(name: string, { variables, cwd }: Scope): string | undefined {
    const value = variables.get(name) ?? (name === 'HOME' ? this.home : name === 'PWD' ? cwd : undefined);
    return value && this.#spendBudget(value);
  }

  #getWordValue(word: Word, scope: Scope): string {
    return word.parts?.map((part) => this.#expandPart(part, scope)).join('') ?? word.value;
  }

  /** The arguments that a word becomes. */
  #expandWord(word: Word | Assignment, scope: Scope): string[] {
    if (word.type === 'Assignment') return [this.#applyAssignment(word, scope)];
    const [value, types] = [this.#getWordValue(word, scope), word.parts?.map(({ type }) => type) ?? []];
    if (types.includes('BraceExpansion')) return expandBraces(value).map((choice) => this.#spendBudget(choice));
    const isSplit = types.length === 1 && /^(?:Simple|Parameter)Expansion$/.test(types.join());
    return isSplit ? value.split(/\s+/).filter(Boolean) : [value];
  }

  #applyAssignment({ name, value }: Assignment, scope: Scope): string {
    const text = (value.type === 'Word' ? [value] : value.elements)
      .map((word) => this.#getWordValue(word, scope))
      .join(' ');
    scope.variables.set(name, text);
    return `${name}=${text}`;
  }

  /** Returns the text that the redirection sends to stdin, or the file that it opens. */
  #visitRedirect(redirect: Redirection, scope: Scope): { input?: string; paths?: TouchedPath[] } {
    const text =
      redirect.type === 'HereDoc' ? redirect.body.text : redirect.target && this.#getWordValue(redirect.target, scope);
    if (text === undefined) return {};
    this.words.push(text);
    if (redirect.type !== 'Redirect') return { input: text };
    if (redirect.operator.endsWith('&') && /^[\d-]+$/.test(text)) return {};
    return {
      paths: this.#addPaths([{ rawPath: text, changes: redirect.operator === '<' ? undefined : 'it' }], scope),
    };
  }

  #visitProgram([word, ...rawArgs]: readonly string[], scope: Scope, redirectPaths: readonly TouchedPath[]): void {
    if (word === undefined) return;
    const program = getProgramName(word);
    for (const arg of rawArgs) this.#spendBudget(arg);
    const wrapped = findWrappedCommands(program, rawArgs);
    const args = withoutTextArguments(program, rawArgs);
    // The operands of a wrapper belong to the command that it starts, maybe on another machine. Only find also has its own.
    const operands = wrapped.length === 0 || program === 'find' ? findFileOperands(program, args) : [];
    const paths = [
      ...redirectPaths,
      ...this.#addPaths([...(looksLikePath(word) ? [{ rawPath: word }] : []), ...operands], scope),
    ];
    this.lines.push([program, ...args].join(' '));
    this.runs.push({
      program: word,
      args,
      paths,
      hasUnknownArgs: scope.hasUnknownArgs || args.some((arg) => /[$`]/.test(arg)),
    });

    if (program === 'popd') scope.cwd = this.#folderStack.pop();
    if (program === 'pushd') this.#folderStack.push(scope.cwd);
    if (program === 'cd' || program === 'pushd') {
      const folder = rawArgs.find((arg) => !/^-./.test(arg)) ?? '~';
      scope.cwd = /^-$|[$`]/.test(folder)
        ? undefined
        : this.#spendBudget(resolveActionPath(folder, scope.cwd, this.home));
    }
    for (const each of wrapped) {
      const from = each.isRemote ? undefined : scope.cwd;
      const cwd = each.cwd ? resolveActionPath(each.cwd, from, this.home) : from;
      const inner = { ...scope, cwd, hasUnknownArgs: scope.hasUnknownArgs || Boolean(each.hasUnknownArgs) };
      const piped = program === 'xargs' ? scope.input.flatMap((text) => text.split(/\s+/)) : [];
      if ('script' in each) this.readScript(each.script, inner);
      else if (!('argv' in each)) for (const text of scope.input) this.readScript(text, { ...inner, input: [] });
      else this.#visitProgram([...each.argv, ...piped], inner, redirectPaths);
    }
  }

  /** Returns the command's output, if it is known without running the command. */
  #visitCommand({ name, prefix, args, redirects }: Command, scope: Scope): readonly string[] {
    const argv = [...(name ? [name] : []), ...args].flatMap((word) => this.#expandWord(word, scope));
    const assigned = prefix.flatMap((each) => (each.type === 'Assignment' ? this.#applyAssignment(each, scope) : []));
    for (const word of [...assigned, ...argv]) this.words.push(word);

    const redirections = redirects.map((redirect) => this.#visitRedirect(redirect, scope));
    const input = [...scope.input, ...redirections.flatMap((each) => each.input ?? [])];
    const commandScope = { ...scope, input };
    this.#visitProgram(
      argv,
      commandScope,
      redirections.flatMap(({ paths = [] }) => paths),
    );
    scope.cwd = commandScope.cwd;

    const program = getProgramName(argv[0] ?? '');
    if (!PRINT_PROGRAMS.has(program)) return program === 'cat' || program === 'tee' ? input : [];
    const printed = argv.slice(1).filter((word) => !/^-[neE]+$|^%s(?:\\n)?$/.test(word));
    return [printed.join(' ').replaceAll('\\n', '\n')];
  }

  #visitChildren(node: SyntaxNode, scope: Scope): boolean {
    let isParsed = true;
    forEachChild(node, (child) => (isParsed = this.#visit(child, scope) && isParsed));
    return isParsed;
  }

  /** Returns whether the whole node was parsed without errors. */
  #visit(node: SyntaxNode, scope: Scope): boolean {
    if (node.type === 'Script') return this.#visitChildren(node, scope) && !node.errors?.length;
    // A subshell gets a copy of the scope, so that a `cd` inside it has no effect outside.
    if (node.type === 'Subshell' || node.type === 'CommandExpansion' || node.type === 'ProcessSubstitution')
      return this.#visitChildren(node, { ...scope });
    if (node.type === 'Pipeline') return this.#visitPipeline(node, scope);
    if (node.type === 'Redirected') for (const redirect of node.redirects) this.#visitRedirect(redirect, scope);
    if (node.type === 'For') {
      const words = (node.wordlist ?? []).flatMap((word) => this.#expandWord(word, scope));
      for (const word of words) this.words.push(word);
      this.#addPaths(
        words.filter(looksLikePath).map((rawPath) => ({ rawPath })),
        scope,
      );
    }
    // A command's substitutions run before the command itself.
    const isParsed = this.#visitChildren(node, scope);
    this.#lastOutput = node.type === 'Command' ? this.#visitCommand(node, scope) : this.#lastOutput;
    return isParsed;
  }

  #visitPipeline({ commands }: Pipeline, scope: Scope): boolean {
    const parsed = commands.map((command, at) =>
      this.#visit(
        command,
        commands.length === 1 ? scope : { ...scope, input: at > 0 ? this.#lastOutput : scope.input },
      ),
    );
    return !parsed.includes(false);
  }
}

export function analyzeShellCommand(text: string, cwd: string, home: string): ShellAnalysis {
  const analysis = new ShellAnalysis(home, getReadBudget(text));
  const scope = (): Scope => ({ cwd, variables: new Map(), input: [], hasUnknownArgs: false });
  try {
    analysis.readScript(text, scope());
  } catch (error) {
    // The command is over the read budget, or is nested so deeply that the stack overflowed.
    if (!(error instanceof RangeError)) throw error;
    analysis.readAsWords(text, scope());
  }
  return analysis;
}
