import { Option } from 'commander';
import { config } from 'zod';
import { version } from '../package.json';
import { CliCommand } from './common/command.ts';
import { print } from './common/output.ts';

type LoadCommands = () => Promise<(program: CliCommand) => void>;

/** The groups of `--help`, in order. Each key lists the commands that one file adds, so that only that file is loaded. */
const GROUPS: Record<string, Record<string, LoadCommands>> = {
  'Everyday work:': {
    open: async () => (await import('./commands/daily/open.ts')).addOpenCommand,
    status: async () => (await import('./commands/daily/status.ts')).addStatusCommand,
    'pull deploy': async () => (await import('./commands/daily/sync.ts')).addSyncCommands,
    'review accept reject share': async () => (await import('./commands/daily/review.ts')).addReviewCommands,
    rule: async () => (await import('./commands/daily/rules.ts')).addRuleCommands,
    notes: async () => (await import('./commands/daily/notes.ts')).addNotesCommand,
    undo: async () => (await import('./commands/daily/undo.ts')).addUndoCommand,
  },
  'See what reaches the prompt:': {
    preview: async () => (await import('./commands/prompt/preview.ts')).addPreviewCommand,
    trace: async () => (await import('./commands/prompt/trace.ts')).addTraceCommand,
    'pin unpin check': async () => (await import('./commands/prompt/pins.ts')).addPinCommands,
    fit: async () => (await import('./commands/prompt/fit.ts')).addFitCommand,
    compare: async () => (await import('./commands/prompt/compare.ts')).addCompareCommand,
    verify: async () => (await import('./commands/prompt/verify.ts')).addVerifyCommand,
  },
  'Set up a fleet:': {
    'demo init add invite remove': async () => (await import('./commands/setup/fleet.ts')).addFleetCommands,
    'remote token clone': async () => (await import('./commands/setup/remotes.ts')).addRemoteCommands,
    'policy memory': async () => (await import('./commands/setup/policy.ts')).addPolicyCommands,
  },
  'Constraints:': {
    constraint: async () => (await import('./commands/constraints/constraints.ts')).addConstraintCommands,
    preflight: async () => (await import('./commands/constraints/preflight.ts')).addPreflightCommand,
  },
  'Tasks and evals:': {
    task: async () => (await import('./commands/tasks/tasks.ts')).addTaskCommands,
    evals: async () => (await import('./commands/tasks/evals.ts')).addEvalsCommands,
  },
  'History:': {
    'history restore': async () => (await import('./commands/history/history.ts')).addHistoryCommands,
    why: async () => (await import('./commands/history/why.ts')).addWhyCommand,
    rollback: async () => (await import('./commands/history/rollback.ts')).addRollbackCommand,
  },
  'What agents know:': {
    'search unsearch briefing': async () => (await import('./commands/memory/search.ts')).addSearchCommands,
    'decisions replay': async () => (await import('./commands/memory/decisions.ts')).addDecisionCommands,
  },
  'Monitoring:': {
    'watch snooze threshold': async () => (await import('./commands/monitoring/alerts.ts')).addAlertCommands,
    doctor: async () => (await import('./commands/monitoring/doctor.ts')).addDoctorCommand,
  },
  'Security:': {
    key: async () => (await import('./commands/security/keys.ts')).addKeyCommands,
    'trust pushed': async () => (await import('./commands/security/trust.ts')).addTrustCommands,
    secrets: async () => (await import('./commands/security/secrets.ts')).addSecretsCommand,
    ledger: async () => (await import('./commands/security/ledger.ts')).addLedgerCommands,
  },
  'On an agent’s machine:': {
    agent: async () => (await import('./commands/agent/agent.ts')).addAgentCommands,
    heartbeat: async () => (await import('./commands/agent/heartbeat.ts')).addHeartbeatCommand,
    eval: async () => (await import('./commands/agent/evals.ts')).addEvalCommand,
    mcp: async () => (await import('./commands/agent/mcp.ts')).addMcpCommand,
    hook: async () => (await import('./hook-command.ts')).addHookCommand,
  },
};

/** If `name` is a known command, only its file is loaded. */
export async function createProgram(name = ''): Promise<CliCommand> {
  // A command uses most schemas only once, so compiling them would cost more than it saves.
  config({ jitless: true });
  const program = new CliCommand('steward')
    .description('See what reaches your agents’ prompts, deploy your edits, and review what the agents write back.')
    .version(version)
    .configureOutput({ writeOut: print })
    // Declared here too, so that they also work before the command's name.
    .addOption(new Option('--json').hideHelp())
    .addOption(new Option('--fleet <dir>').hideHelp())
    .showHelpAfterError('Add --help to see how it is used.')
    // The list of commands shows each name with the first sentence of its description.
    .configureHelp({
      subcommandTerm: (command) => command.name(),
      subcommandDescription: (command) => command.description().replace(/\.(?: .*)?$/, ''),
    })
    .example('steward preview ~/.openclaw/workspace');
  const files = Object.entries(GROUPS).flatMap(([heading, group]) =>
    Object.entries(group).map(([names, load]) => ({ heading, names: names.split(' '), load })),
  );
  const needed = files.filter(({ names }) => names.includes(name));
  for (const { heading, load } of needed.length > 0 ? needed : files) (await load())(program.commandsGroup(heading));
  return program.commandsGroup('Help:').helpCommand('help [command]', 'Show the options of a command.');
}
