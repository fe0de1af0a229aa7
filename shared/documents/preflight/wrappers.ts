// Programs that start other programs, such as sudo and ssh, and how to find the inner command in their arguments.

/** What a wrapper starts: a program with its arguments, or a script for a shell, or a shell that reads its input. */
export type Started = (
  { readonly argv: readonly string[] } | { readonly script: string } | { readonly readsInput: true }
) & {
  /** It runs on another machine or in a container, so its working folder is not known. */
  readonly isElsewhere?: boolean;
  /** It gets more arguments than are written in the command. */
  readonly isOpen?: boolean;
  readonly cwd?: string | undefined;
};

type Unwrap = (args: readonly string[]) => Started[];

interface Syntax {
  /** The short options that take a value. `long` matches the long options that do. */
  readonly valued?: string;
  readonly long?: RegExp;
  /** How many operands come before the command, such as a duration or a host. */
  readonly operands?: number;
}

/** Returns the arguments after the wrapper's own options and operands. */
function rest(args: readonly string[], { valued = '', long, operands = 0 }: Syntax = {}): readonly string[] {
  let [at, left] = [0, operands];
  for (let arg = args[0]; arg !== undefined; arg = args[++at]) {
    if (arg === '--') return args.slice(at + 1 + left);
    if (arg.startsWith('--')) at += !arg.includes('=') && long?.test(arg.slice(2)) ? 1 : 0;
    else if (arg.startsWith('-'))
      at += Array.from(arg).findIndex((letter) => valued.includes(letter)) === arg.length - 1 ? 1 : 0;
    else if (left-- === 0) break;
  }
  return args.slice(at);
}

function valueOf(args: readonly string[], option: RegExp): string | undefined {
  const at = args.findIndex((arg) => option.test(arg.split('=', 1)[0] ?? ''));
  const given = args[at];
  return given?.includes('=') ? given.slice(given.indexOf('=') + 1) : given && args[at + 1];
}

function withoutAssignments(argv: readonly string[]): readonly string[] {
  const at = argv.findIndex((word) => !/^\w+=/.test(word));
  return at === -1 ? [] : argv.slice(at);
}

const runs =
  (syntax?: Syntax, more: Pick<Started, 'isElsewhere' | 'isOpen'> = {}): Unwrap =>
  (args) => [{ argv: withoutAssignments(rest(args, syntax)), ...more }];

/** For a wrapper that joins its arguments into a shell script. Without arguments, the shell reads stdin. */
const joins =
  (syntax?: Syntax, more: Pick<Started, 'isElsewhere' | 'isOpen'> = {}): Unwrap =>
  (args) => {
    const words = rest(args, syntax);
    return [words.length > 0 ? { script: words.join(' '), ...more } : { readsInput: true, ...more }];
  };

const scriptOr =
  (otherwise: Unwrap): Unwrap =>
  (args) => {
    const script = valueOf(args, /^(?:-[a-z]*c|--command|--run)$/);
    return script === undefined ? otherwise(args) : [{ script }];
  };

/** For a program that is a wrapper only with certain subcommands. */
const under =
  (subcommands: Readonly<Record<string, Unwrap>>, syntax?: Syntax): Unwrap =>
  (args) => {
    const [name = '', ...more] = rest(args, syntax);
    return Object.hasOwn(subcommands, name) ? (subcommands[name]?.(more) ?? []) : [];
  };

const shell: Unwrap = (args) => {
  const words = rest(args, { valued: 'oO', long: /^(?:rcfile|init-file)$/ });
  const options = args.slice(0, args.length - words.length);
  const [first] = words;
  if (options.some((option) => /^-[a-z]*c[a-z]*$/i.test(option) && !/^-norc$/.test(option)))
    return first === undefined ? [] : [{ script: first }];
  return first === undefined || options.includes('-s') ? [{ readsInput: true }] : [{ argv: words }];
};

const powerShell: Unwrap = (args) => {
  const at = args.findIndex((arg) => /^[-/](?:c|command)$/i.test(arg));
  return at === -1 ? [] : [{ script: args.slice(at + 1).join(' ') }];
};

const sudo: Unwrap = (args) => {
  const argv = withoutAssignments(
    rest(args, { valued: 'ughpCDRrtTU', long: /^(?:user|group|host|prompt|chdir|chroot|role|type)$/ }),
  );
  return [
    argv.length > 0 ? { argv, cwd: valueOf(args.slice(0, -argv.length), /^(?:-D|--chdir)$/) } : { readsInput: true },
  ];
};

const env: Unwrap = (args) => {
  const words = rest(args, { valued: 'uCS', long: /^(?:unset|chdir|split-string)$/ });
  const options = args.slice(0, args.length - words.length);
  const [split, cwd] = [valueOf(options, /^(?:-S|--split-string)$/), valueOf(options, /^(?:-C|--chdir)$/)];
  return [
    split === undefined ? { argv: withoutAssignments(words), cwd } : { script: [split, ...words].join(' '), cwd },
  ];
};

const find: Unwrap = (args) => {
  const commands: string[][] = [];
  let open: string[] | undefined;
  for (const arg of args) {
    if (arg === ';' || arg === '+') open = undefined;
    else if (open) open.push(arg);
    else if (/^-(?:exec|ok)(?:dir)?$/.test(arg)) commands.push((open = []));
  }
  return commands.map((argv) => ({ argv, isOpen: true }));
};

/** Most of the long options of `docker run` take a value, so the others are listed. */
const CONTAINER = {
  valued: 'ewuvpmhlac',
  long: /^(?!(?:rm|detach|interactive|tty|privileged|init|read-only|no-deps|no-TTY|build|quiet|service-ports|remove-orphans|publish-all)$)/,
  operands: 1,
};
const inContainer: Unwrap = (args) => {
  const argv = rest(args, CONTAINER);
  const options = args.slice(0, args.length - argv.length);
  const entry = valueOf(options, /^--entrypoint$/);
  return [{ argv: entry ? [entry, ...argv] : argv, isElsewhere: true, cwd: valueOf(options, /^(?:-w|--workdir)$/) }];
};
/** An image often starts the program that it is named after, so that is checked too. */
const fromImage: Unwrap = (args) => {
  const [image = '', ...argv] = rest(args, { ...CONTAINER, operands: 0 });
  return [...inContainer(args), { argv: [image.replace(/[:@][^/]*$/, ''), ...argv], isElsewhere: true }];
};
const contained = { exec: inContainer, run: fromImage };
const compose = under(contained, { valued: 'fp', long: /^(?:file|project-name|project-directory|profile|env-file)$/ });
const docker = under(
  { ...contained, compose, container: under(contained) },
  { valued: 'Hcl', long: /^(?:host|context|config|log-level)$/ },
);

const afterDashes =
  (subcommand: RegExp, isElsewhere = false): Unwrap =>
  (args) => {
    const at = args.indexOf('--');
    return at !== -1 && args.slice(0, at).some((arg) => subcommand.test(arg))
      ? [{ argv: args.slice(at + 1), isElsewhere }]
      : [];
  };

/** The package `prisma@6` runs the program `prisma`. */
const fetched: Unwrap = scriptOr((args) => {
  const [name, ...more] = rest(args, { valued: 'p', long: /^(?:package|from|with|python|workspace|filter)$/ });
  return name === undefined ? [] : [{ argv: [name.replace(/(?<=.)@[^/]*$/, ''), ...more] }];
});

const TABLE: readonly (readonly [programs: string, unwrap: Unwrap])[] = [
  ['sh bash zsh dash ksh ash fish', shell],
  ['pwsh powershell cmd', powerShell],
  ['sudo doas pkexec', sudo],
  ['su', scriptOr(() => [{ readsInput: true }])],
  ['runuser', (args) => (args.includes('-u') ? runs({ valued: 'ug' })(args) : scriptOr(() => [])(args))],
  ['env', env],
  ['eval', (args) => [{ script: args.join(' ') }]],
  ['trap', ([script = '']) => [{ script }]],
  ['command', (args) => (/^-[vV]/.test(args[0] ?? '') ? [] : runs()(args))],
  ['builtin nohup setsid busybox caffeinate unbuffer chronic noglob', runs()],
  ['exec', runs({ valued: 'a' })],
  ['time', runs({ valued: 'fo', long: /^(?:format|output)$/ })],
  ['nice ionice', runs({ valued: 'nc', long: /^(?:adjustment|class|classdata)$/ })],
  ['stdbuf', runs({ valued: 'ioe' })],
  ['strace ltrace', runs({ valued: 'eops' })],
  ['sshpass', runs({ valued: 'pfdP' })],
  ['unshare nsenter', runs({ valued: 't', long: /^target$/ })],
  ['systemd-run', runs({ valued: 'upE', long: /^(?:unit|property|setenv|uid|gid)$/ })],
  ['timeout gtimeout', runs({ valued: 'sk', long: /^(?:signal|kill-after)$/, operands: 1 })],
  ['chroot taskset chrt gosu su-exec', runs({ operands: 1 })],
  [
    'flock',
    (args) =>
      (args.slice(0, 5).some((arg, at) => arg === '-c' && at === args.length - 2)
        ? scriptOr(() => [])
        : runs({ valued: 'wE', operands: 1 }))(args),
  ],
  ['direnv', under({ exec: runs({ operands: 1 }) })],
  ['git', under({ submodule: under({ foreach: joins() }) }, { valued: 'Cc' })],
  [
    'gcloud',
    (args) =>
      args.includes('ssh') ? scriptOr(afterDashes(/^ssh$/))(args).map((each) => ({ ...each, isElsewhere: true })) : [],
  ],
  ['script nix-shell', scriptOr(() => [])],
  ['screen', runs({ valued: 'Sct' })],
  [
    'tmux',
    under({
      new: joins({ valued: 'sncxy' }),
      'new-session': joins({ valued: 'sncxy' }),
      'send-keys': joins({ valued: 't' }),
    }),
  ],
  ['watch', joins({ valued: 'n', long: /^interval$/ })],
  [
    'xargs',
    runs({ valued: 'aIdELnPs', long: /^(?:arg-file|delimiter|max-args|max-procs|max-chars)$/ }, { isOpen: true }),
  ],
  ['parallel', joins({ valued: 'jNnaS', long: /^jobs$/ }, { isOpen: true })],
  ['find', find],
  ['ssh autossh', joins({ valued: 'bBcDeEFiIJlLmoOpQRSwW', operands: 1 }, { isElsewhere: true })],
  ['docker podman nerdctl', docker],
  ['docker-compose podman-compose', compose],
  ['kubectl oc lxc incus', afterDashes(/^(?:exec|run|debug)$/, true)],
  ['aws-vault op doppler mise infisical', afterDashes(/^(?:exec|run|x)$/)],
  ['npx bunx uvx', fetched],
  ['npm pnpm yarn bun', under({ exec: fetched, dlx: fetched, x: fetched })],
  ['uv poetry pipenv pipx bundle', under({ run: fetched, exec: fetched })],
  ['python python3', ([option, ...argv]) => (option === '-m' ? [{ argv }] : [])],
];

const WRAPPERS = new Map(TABLE.flatMap(([programs, unwrap]) => programs.split(' ').map((name) => [name, unwrap])));

export const startedBy = (program: string, args: readonly string[]): Started[] => WRAPPERS.get(program)?.(args) ?? [];
