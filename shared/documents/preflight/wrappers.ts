// Programs that start other programs, such as sudo and ssh, and how to find the inner command in their arguments.

/** What a wrapper starts: a program with its arguments, or a script for a shell, or a shell that reads its input. */
export type WrappedCommand = (
  { readonly argv: readonly string[] } | { readonly script: string } | { readonly readsInput: true }
) & {
  /** The command runs on another machine or in a container, so its working folder is not known. */
  readonly isRemote?: boolean;
  /** The program gets more arguments than are written in the command. */
  readonly hasUnknownArgs?: boolean;
  readonly cwd?: string | undefined;
};

type Unwrap = (args: readonly string[]) => WrappedCommand[];

interface OptionSyntax {
  /** The letters of the short options that take a value. `long` matches the long options that take one. */
  readonly short?: string;
  readonly long?: RegExp;
  /** How many operands come before the command, such as a duration or a host. */
  readonly operands?: number;
}

/** Returns the arguments after the wrapper's own options and operands. */
function skipOptions(
  args: readonly string[],
  { short = '', long, operands = 0 }: OptionSyntax = {},
): readonly string[] {
  let [at, operandsLeft] = [0, operands];
  for (let arg = args[0]; arg !== undefined; arg = args[++at]) {
    if (arg === '--') return args.slice(at + 1 + operandsLeft);
    if (arg.startsWith('--')) at += !arg.includes('=') && long?.test(arg.slice(2)) ? 1 : 0;
    else if (arg.startsWith('-'))
      at += Array.from(arg).findIndex((letter) => short.includes(letter)) === arg.length - 1 ? 1 : 0;
    else if (operandsLeft-- === 0) break;
  }
  return args.slice(at);
}

function getOptionValue(args: readonly string[], option: RegExp): string | undefined {
  const at = args.findIndex((arg) => option.test(arg.split('=', 1)[0] ?? ''));
  const given = args[at];
  return given?.includes('=') ? given.slice(given.indexOf('=') + 1) : given && args[at + 1];
}

function withoutAssignments(argv: readonly string[]): readonly string[] {
  const at = argv.findIndex((word) => !/^\w+=/.test(word));
  return at === -1 ? [] : argv.slice(at);
}

const unwrapArgv =
  (syntax?: OptionSyntax, more: Pick<WrappedCommand, 'isRemote' | 'hasUnknownArgs'> = {}): Unwrap =>
  (args) => [{ argv: withoutAssignments(skipOptions(args, syntax)), ...more }];

/** For a wrapper that joins its arguments into a shell script. Without arguments, the shell reads stdin. */
const unwrapJoinedScript =
  (syntax?: OptionSyntax, more: Pick<WrappedCommand, 'isRemote' | 'hasUnknownArgs'> = {}): Unwrap =>
  (args) => {
    const words = skipOptions(args, syntax);
    return [words.length > 0 ? { script: words.join(' '), ...more } : { readsInput: true, ...more }];
  };

const unwrapScriptOption =
  (otherwise: Unwrap): Unwrap =>
  (args) => {
    const script = getOptionValue(args, /^(?:-[a-z]*c|--command|--run)$/);
    return script === undefined ? otherwise(args) : [{ script }];
  };

/** For a program that is a wrapper only with certain subcommands. */
const unwrapSubcommands =
  (subcommands: Readonly<Record<string, Unwrap>>, syntax?: OptionSyntax): Unwrap =>
  (args) => {
    const [name = '', ...more] = skipOptions(args, syntax);
    return Object.hasOwn(subcommands, name) ? (subcommands[name]?.(more) ?? []) : [];
  };

const unwrapShell: Unwrap = (args) => {
  const words = skipOptions(args, { short: 'oO', long: /^(?:rcfile|init-file)$/ });
  const options = args.slice(0, args.length - words.length);
  const [first] = words;
  if (options.some((option) => /^-[a-z]*c[a-z]*$/i.test(option) && !/^-norc$/.test(option)))
    return first === undefined ? [] : [{ script: first }];
  return first === undefined || options.includes('-s') ? [{ readsInput: true }] : [{ argv: words }];
};

const unwrapPowerShell: Unwrap = (args) => {
  const at = args.findIndex((arg) => /^[-/](?:c|command)$/i.test(arg));
  return at === -1 ? [] : [{ script: args.slice(at + 1).join(' ') }];
};

const unwrapSudo: Unwrap = (args) => {
  const argv = withoutAssignments(
    skipOptions(args, { short: 'ughpCDRrtTU', long: /^(?:user|group|host|prompt|chdir|chroot|role|type)$/ }),
  );
  return [
    argv.length > 0
      ? { argv, cwd: getOptionValue(args.slice(0, -argv.length), /^(?:-D|--chdir)$/) }
      : { readsInput: true },
  ];
};

const unwrapEnv: Unwrap = (args) => {
  const words = skipOptions(args, { short: 'uCS', long: /^(?:unset|chdir|split-string)$/ });
  const options = args.slice(0, args.length - words.length);
  const [split, cwd] = [
    getOptionValue(options, /^(?:-S|--split-string)$/),
    getOptionValue(options, /^(?:-C|--chdir)$/),
  ];
  return [
    split === undefined ? { argv: withoutAssignments(words), cwd } : { script: [split, ...words].join(' '), cwd },
  ];
};

const unwrapFind: Unwrap = (args) => {
  const commands: string[][] = [];
  let current: string[] | undefined;
  for (const arg of args) {
    if (arg === ';' || arg === '+') current = undefined;
    else if (current) current.push(arg);
    else if (/^-(?:exec|ok)(?:dir)?$/.test(arg)) commands.push((current = []));
  }
  return commands.map((argv) => ({ argv, hasUnknownArgs: true }));
};

/** Most of the long options of `docker run` take a value, so `long` lists those that do not. */
const CONTAINER_OPTIONS = {
  short: 'ewuvpmhlac',
  long: /^(?!(?:rm|detach|interactive|tty|privileged|init|read-only|no-deps|no-TTY|build|quiet|service-ports|remove-orphans|publish-all)$)/,
  operands: 1,
};
const unwrapContainerExec: Unwrap = (args) => {
  const argv = skipOptions(args, CONTAINER_OPTIONS);
  const options = args.slice(0, args.length - argv.length);
  const entry = getOptionValue(options, /^--entrypoint$/);
  return [
    { argv: entry ? [entry, ...argv] : argv, isRemote: true, cwd: getOptionValue(options, /^(?:-w|--workdir)$/) },
  ];
};
/** An image often starts the program that it is named after, so the image's name is also checked as a program. */
const unwrapContainerRun: Unwrap = (args) => {
  const [image = '', ...argv] = skipOptions(args, { ...CONTAINER_OPTIONS, operands: 0 });
  return [...unwrapContainerExec(args), { argv: [image.replace(/[:@][^/]*$/, ''), ...argv], isRemote: true }];
};
const CONTAINER_SUBCOMMANDS = { exec: unwrapContainerExec, run: unwrapContainerRun };
const unwrapCompose = unwrapSubcommands(CONTAINER_SUBCOMMANDS, {
  short: 'fp',
  long: /^(?:file|project-name|project-directory|profile|env-file)$/,
});
const unwrapDocker = unwrapSubcommands(
  { ...CONTAINER_SUBCOMMANDS, compose: unwrapCompose, container: unwrapSubcommands(CONTAINER_SUBCOMMANDS) },
  { short: 'Hcl', long: /^(?:host|context|config|log-level)$/ },
);

const unwrapAfterDashes =
  (subcommand: RegExp, isRemote = false): Unwrap =>
  (args) => {
    const at = args.indexOf('--');
    return at !== -1 && args.slice(0, at).some((arg) => subcommand.test(arg))
      ? [{ argv: args.slice(at + 1), isRemote }]
      : [];
  };

/** The package `prisma@6` runs the program `prisma`. */
const unwrapPackageRunner: Unwrap = unwrapScriptOption((args) => {
  const [name, ...more] = skipOptions(args, { short: 'p', long: /^(?:package|from|with|python|workspace|filter)$/ });
  return name === undefined ? [] : [{ argv: [name.replace(/(?<=.)@[^/]*$/, ''), ...more] }];
});

const WRAPPER_TABLE: readonly (readonly [programs: string, unwrap: Unwrap])[] = [
  ['sh bash zsh dash ksh ash fish', unwrapShell],
  ['pwsh powershell cmd', unwrapPowerShell],
  ['sudo doas pkexec', unwrapSudo],
  ['su', unwrapScriptOption(() => [{ readsInput: true }])],
  ['runuser', (args) => (args.includes('-u') ? unwrapArgv({ short: 'ug' })(args) : unwrapScriptOption(() => [])(args))],
  ['env', unwrapEnv],
  ['eval', (args) => [{ script: args.join(' ') }]],
  ['trap', ([script = '']) => [{ script }]],
  ['command', (args) => (/^-[vV]/.test(args[0] ?? '') ? [] : unwrapArgv()(args))],
  ['builtin nohup setsid busybox caffeinate unbuffer chronic noglob', unwrapArgv()],
  ['exec', unwrapArgv({ short: 'a' })],
  ['time', unwrapArgv({ short: 'fo', long: /^(?:format|output)$/ })],
  ['nice ionice', unwrapArgv({ short: 'nc', long: /^(?:adjustment|class|classdata)$/ })],
  ['stdbuf', unwrapArgv({ short: 'ioe' })],
  ['strace ltrace', unwrapArgv({ short: 'eops' })],
  ['sshpass', unwrapArgv({ short: 'pfdP' })],
  ['unshare nsenter', unwrapArgv({ short: 't', long: /^target$/ })],
  ['systemd-run', unwrapArgv({ short: 'upE', long: /^(?:unit|property|setenv|uid|gid)$/ })],
  ['timeout gtimeout', unwrapArgv({ short: 'sk', long: /^(?:signal|kill-after)$/, operands: 1 })],
  ['chroot taskset chrt gosu su-exec', unwrapArgv({ operands: 1 })],
  [
    'flock',
    (args) =>
      (args.slice(0, 5).some((arg, at) => arg === '-c' && at === args.length - 2)
        ? unwrapScriptOption(() => [])
        : unwrapArgv({ short: 'wE', operands: 1 }))(args),
  ],
  ['direnv', unwrapSubcommands({ exec: unwrapArgv({ operands: 1 }) })],
  ['git', unwrapSubcommands({ submodule: unwrapSubcommands({ foreach: unwrapJoinedScript() }) }, { short: 'Cc' })],
  [
    'gcloud',
    (args) =>
      args.includes('ssh')
        ? unwrapScriptOption(unwrapAfterDashes(/^ssh$/))(args).map((each) => ({ ...each, isRemote: true }))
        : [],
  ],
  ['script nix-shell', unwrapScriptOption(() => [])],
  ['screen', unwrapArgv({ short: 'Sct' })],
  [
    'tmux',
    unwrapSubcommands({
      new: unwrapJoinedScript({ short: 'sncxy' }),
      'new-session': unwrapJoinedScript({ short: 'sncxy' }),
      'send-keys': unwrapJoinedScript({ short: 't' }),
    }),
  ],
  ['watch', unwrapJoinedScript({ short: 'n', long: /^interval$/ })],
  [
    'xargs',
    unwrapArgv(
      { short: 'aIdELnPs', long: /^(?:arg-file|delimiter|max-args|max-procs|max-chars)$/ },
      { hasUnknownArgs: true },
    ),
  ],
  ['parallel', unwrapJoinedScript({ short: 'jNnaS', long: /^jobs$/ }, { hasUnknownArgs: true })],
  ['find', unwrapFind],
  ['ssh autossh', unwrapJoinedScript({ short: 'bBcDeEFiIJlLmoOpQRSwW', operands: 1 }, { isRemote: true })],
  ['docker podman nerdctl', unwrapDocker],
  ['docker-compose podman-compose', unwrapCompose],
  ['kubectl oc lxc incus', unwrapAfterDashes(/^(?:exec|run|debug)$/, true)],
  ['aws-vault op doppler mise infisical', unwrapAfterDashes(/^(?:exec|run|x)$/)],
  ['npx bunx uvx', unwrapPackageRunner],
  [
    'npm pnpm yarn bun',
    unwrapSubcommands({ exec: unwrapPackageRunner, dlx: unwrapPackageRunner, x: unwrapPackageRunner }),
  ],
  ['uv poetry pipenv pipx bundle', unwrapSubcommands({ run: unwrapPackageRunner, exec: unwrapPackageRunner })],
  ['python python3', ([option, ...argv]) => (option === '-m' ? [{ argv }] : [])],
];

const WRAPPERS = new Map(
  WRAPPER_TABLE.flatMap(([programs, unwrap]) => programs.split(' ').map((name) => [name, unwrap])),
);

export const findWrappedCommands = (program: string, args: readonly string[]): WrappedCommand[] =>
  WRAPPERS.get(program)?.(args) ?? [];
