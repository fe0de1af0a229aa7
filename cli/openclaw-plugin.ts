// Steward's plugin, which runs inside OpenClaw. It only carries events to `steward hook openclaw` and replies back, so
// that no rule can slow or crash the gateway, and a new deployment needs no restart.
import { execFile } from 'node:child_process';
import { orNothing } from '../core/disk/errors.ts';
import { realPath } from '../core/disk/real-path.ts';
import { Desk } from '../core/preflight/desk.ts';
import { replyToFailure } from '../core/preflight/hook.ts';
import { isAtLeast } from '../shared/boot/openclaw/releases.ts';
import { StewardError, sure } from '../shared/errors.ts';
import { PROTOCOLS } from '../shared/preflight/protocols.ts';
import { isOwnTool } from '../shared/preflight/tools.ts';
import { isPrivate, type Turn as TurnFacts } from '../shared/receipts/session.ts';
import { listOf, tableOf, type Table } from '../shared/verify/data.ts';
import { agentIdsIn, alarmClock, type Waking } from './openclaw-wake.ts';

/** Within the 15 seconds that OpenClaw gives a hook. */
const MOST_MS = 12_000;
const MOST_REMEMBERED = 1_000;
/** The oldest release in which `requireApproval` was seen to hold a tool back. One that does not know it runs the tool. */
const ASKS_FROM = '2026.9.6';

interface Setup {
  readonly program: readonly string[];
  readonly stateFolder: string;
}

interface Turn {
  readonly agentId?: string;
  readonly sessionKey?: string;
  readonly workspaceDir?: string;
  readonly trigger?: string;
  readonly toolCallId?: string;
  /** Who sent the message that began the turn. */
  readonly requester?: { readonly senderId?: string };
}

/** The part of OpenClaw's plugin API that is used. Older releases lack what is optional. */
interface Api {
  readonly config: Table;
  readonly pluginConfig?: Table;
  readonly logger: { warn(message: string): void };
  readonly runtime: {
    readonly version?: string;
    readonly agent?: { resolveAgentWorkspaceDir?(config: Table, agentId: string): string };
    readonly system?: Waking;
  };
  registerService?(service: { id: string; start(): void; stop(): void }): void;
  on(name: string, handler: (event: Table, turn: Turn) => unknown): void;
  registerAgentToolResultMiddleware?(
    handler: (event: { toolCallId: string; result: Table }) => unknown,
    options: Table,
  ): void;
}

function callHook(
  { program: [node = '', ...script], stateFolder }: Setup,
  workspace: string,
  event: Table,
): Promise<Table> {
  return new Promise((resolve, reject) => {
    const args = [...script, 'hook', 'openclaw', '--workspace', workspace, '--state', stateFolder];
    const child = execFile(
      node,
      args,
      { timeout: MOST_MS, killSignal: 'SIGKILL', maxBuffer: 2 ** 26 },
      (error, stdout, stderr) => {
        const cause = stderr.split('\n', 1).join('') || (error?.killed ? 'It took too long.' : `${node} did not run.`);
        if (error) reject(new StewardError('bug', `The hook failed. ${cause}`, 'Run `steward doctor`.'));
        else resolve(tableOf(orNothing((): unknown => JSON.parse(stdout))));
      },
    );
    child.stdin?.on('error', () => undefined).end(JSON.stringify(event));
  });
}

interface Remembered {
  /** By session. */
  readonly turns: Map<string | undefined, { workspaceDir: string | undefined; startedAt: number }>;
  /** The sessions in which a question found no way to a person. */
  readonly unanswered: Map<string | undefined, true>;
  /** By tool call. */
  readonly warnings: Map<string | undefined, string>;
  /** The sessions that were compacted since their last turn began. */
  readonly compacted: Map<string | undefined, true>;
}

/** OpenClaw loads a plugin's code more than once in a process, and sends one tool call's events to different copies. */
const shared = globalThis as { stewardPlugin?: Remembered };
const { turns, unanswered, warnings, compacted }: Remembered = (shared.stewardPlugin ??= {
  turns: new Map(),
  unanswered: new Map(),
  warnings: new Map(),
  compacted: new Map(),
});

function remember<Value>(map: Map<string | undefined, Value>, key: string | undefined, value: Value): void {
  map.delete(key);
  map.set(key, value);
  if (map.size > MOST_REMEMBERED) map.delete(map.keys().next().value);
}

function withWarning(toolCallId: string, result: Table): Table {
  const text = warnings.get(toolCallId);
  warnings.delete(toolCallId);
  return { ...result, content: [...listOf(result.content), { type: 'text', text }] };
}

/** A command that fails is no error to OpenClaw. */
function failureIn(result: unknown): string | undefined {
  const { exitCode, aggregated: output } = tableOf(tableOf(result).details);
  if (typeof exitCode !== 'number' || exitCode === 0) return undefined;
  return `Exit code ${exitCode}\n${typeof output === 'string' ? output.slice(0, 8_000) : ''}`.trim();
}

function register(api: Api, setup: Setup): void {
  const connected = listOf(api.pluginConfig?.workspaces).filter((each) => typeof each === 'string');
  const knowsHowToAsk = orNothing(() => isAtLeast(api.runtime.version ?? '', ASKS_FROM)) ?? false;

  /** Undefined for an agent of this gateway that is not connected. */
  function workspaceOf({ agentId, sessionKey, workspaceDir }: Turn): string | undefined {
    const own = orNothing(() => api.runtime.agent?.resolveAgentWorkspaceDir?.(api.config, sure(agentId)));
    const folders = [own, workspaceDir ?? turns.get(sessionKey)?.workspaceDir].filter((folder) => folder !== undefined);
    if (folders.length === 0) return connected.length === 1 ? connected[0] : undefined;
    return folders
      .map((folder) => orNothing(() => realPath(folder)) ?? folder)
      .find((folder) => connected.includes(folder));
  }

  function factsOf({ sessionKey = '', trigger, workspaceDir = '' }: Turn): TurnFacts {
    const config = JSON.stringify([api.config.session, api.config.bindings, api.config.agents]);
    const { mainKey } = tableOf(api.config.session);
    return {
      sessionKey,
      trigger,
      workspaceDir,
      mainKey: typeof mainKey === 'string' ? mainKey : 'main',
      groupsShareMain: /"groupScope":"main"|"scope":"global"/.test(config),
      lightHeartbeats: config.includes('"lightContext":true'),
    };
  }

  /** For an event that can stop nothing. */
  const tell = (workspace: string, event: Table): Promise<Table | undefined> =>
    callHook(setup, workspace, event).catch((error: Error) => {
      api.logger.warn(`Steward: ${error.message}`);
      return undefined;
    });

  /** It names no message and no history: nothing of the conversation leaves the gateway. */
  const tellOfTurn = (event: string, workspace: string, turn: Turn, more: Table = {}): Promise<Table | undefined> =>
    tell(workspace, { event, ...factsOf({ ...turn, workspaceDir: turn.workspaceDir ?? workspace }), ...more });

  /** The workspace whose MCP server has this tool. */
  function ownerOf(tool: string): unknown {
    const args = listOf(tableOf(tableOf(tableOf(api.config.mcp).servers)[tool.split('__', 1).join('')]).args);
    return isOwnTool(tool) && args.includes('--workspace') ? args[args.indexOf('--workspace') + 1] : undefined;
  }

  /** Undefined only if no task needs the agent. */
  async function tasksFor(workspace: string): Promise<string | undefined> {
    const { text } = (await tell(workspace, { event: 'heartbeat' })) ?? {};
    if (text === null) return undefined;
    const news =
      typeof text === 'string'
        ? text
        : 'Your task queue cannot be read. Run `steward heartbeat` for the cause, and tell your owner.';
    return `From Steward: this heartbeat is not idle, so do not answer it as if it were.\n${news}`;
  }

  const agentsIn = (workspace: string): string[] =>
    agentIdsIn(api.config).filter(
      (agentId) =>
        orNothing(() => realPath(sure(api.runtime.agent?.resolveAgentWorkspaceDir?.(api.config, agentId)))) ===
        workspace,
    );
  api.registerService?.(
    alarmClock(
      api.runtime.system,
      api.config,
      connected.flatMap((workspace) => ({
        desk: Desk.around(setup.stateFolder, workspace),
        agents: () => agentsIn(workspace),
      })),
    ),
  );

  api.on('before_tool_call', async ({ toolName, toolKind, params, toolCallId }, turn) => {
    const [workspace, owner] = [workspaceOf(turn), ownerOf(String(toolName))];
    if (owner !== undefined && owner !== workspace)
      return {
        block: true,
        blockReason: 'That is another agent’s memory. Use the Steward tools that bear your own name, if you have them.',
      };
    if (!workspace) return undefined;
    // A question that finds nobody tells the model only that, and not the rule or how to get approval.
    const canAsk = knowsHowToAsk && turn.requester?.senderId !== undefined && !unanswered.has(turn.sessionKey);
    const { warning, requireApproval, ...reply } = await callHook(setup, workspace, {
      toolName,
      toolKind,
      params,
      canAsk,
      session_id: turn.sessionKey,
    }).catch((error: unknown): Table => {
      const hook = {
        protocol: sure(PROTOCOLS.get('openclaw')),
        desk: Desk.around(setup.stateFolder, workspace),
        now: new Date(),
      };
      return replyToFailure(error, hook).reply ?? {};
    });
    if (typeof warning === 'string')
      remember(warnings, typeof toolCallId === 'string' ? toolCallId : turn.toolCallId, warning);
    if (owner !== undefined && !isPrivate(factsOf(turn)))
      return { ...reply, params: { ...tableOf(params), session: 'group' } };
    if (!requireApproval) return reply;
    const onResolution = (decision: string): void => {
      if (decision === 'cancelled') remember(unanswered, turn.sessionKey, true);
    };
    return { requireApproval: { ...tableOf(requireApproval), onResolution } };
  });

  api.on('after_tool_call', async ({ toolName, params, result, error = failureIn(result) }, turn) => {
    const workspace = error ? workspaceOf(turn) : undefined;
    if (workspace) await tell(workspace, { toolName, params, error, session_id: turn.sessionKey });
  });

  api.on('after_compaction', (_, { sessionKey }) => remember(compacted, sessionKey, true));

  // Only under the gateway, and only for tools with small results: OpenClaw discards a large one that passes middleware.
  api.registerAgentToolResultMiddleware?.(
    ({ toolCallId, result }) => (warnings.has(toolCallId) ? { result: withWarning(toolCallId, result) } : undefined),
    { runtimes: ['openclaw'], matcher: ['exec', 'write', 'edit', 'apply_patch'] },
  );

  // Otherwise it goes into the session's history, where the model reads it at its next turn.
  api.on('tool_result_persist', ({ toolCallId, message }) =>
    warnings.has(String(toolCallId)) ? { message: withWarning(String(toolCallId), tableOf(message)) } : undefined,
  );

  api.on('before_prompt_build', async (_, turn) => {
    remember(turns, turn.sessionKey, { workspaceDir: turn.workspaceDir, startedAt: Date.now() });
    const workspace = workspaceOf(turn);
    if (!workspace) return undefined;
    const start = {
      hook_event_name: 'SessionStart',
      source: 'compact',
      session_id: turn.sessionKey,
      isPrivate: isPrivate(factsOf(turn)),
    };
    const [supplied, handedBack, tasks] = await Promise.all([
      Desk.around(setup.stateFolder, workspace)?.has('approved.json')
        ? tellOfTurn('before_prompt_build', workspace, turn)
        : undefined,
      compacted.delete(turn.sessionKey) ? tell(workspace, start) : undefined,
      turn.trigger === 'heartbeat' ? tasksFor(workspace) : undefined,
    ]);
    const prependContext = [handedBack?.prependContext, tasks].filter((text) => typeof text === 'string').join('\n\n');
    return { ...supplied, ...(prependContext && { prependContext }) };
  });

  api.on('llm_input', async ({ systemPrompt }, turn) => {
    const [workspace, startedAt] = [workspaceOf(turn), turns.get(turn.sessionKey)?.startedAt ?? Date.now()];
    if (workspace && systemPrompt) await tellOfTurn('llm_input', workspace, turn, { systemPrompt, startedAt });
  });
}

export const openClawPlugin = (setup: Setup): { id: string; name: string; register(api: Api): void } => ({
  id: 'steward',
  name: 'Steward',
  register: (api) => register(api, setup),
});
