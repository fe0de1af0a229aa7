// The running OpenClaw, as the plugin sees it. Finds the workspace for an event, and calls `steward hook openclaw`.
import { execFile } from 'node:child_process';
import { HookSpool } from '../../core/agent/hook/spool.ts';
import { tryOrUndefined } from '../../core/platform/disk/errors.ts';
import { realPath } from '../../core/platform/disk/real-path.ts';
import { getErrorMessage, StewardError } from '../../shared/base/errors.ts';
import { asArray, asRecord, type UnknownRecord } from '../../shared/base/unknown-values.ts';
import type { OpenClawTurnInfo } from '../../shared/runtimes/openclaw/turn.ts';
import type { OpenClawApi, OpenClawTurn } from './api.ts';
import { turns } from './plugin-state.ts';

/** OpenClaw gives a hook 15 seconds. */
const HOOK_TIMEOUT_MS = 12_000;

export interface PluginSetup {
  readonly program: readonly string[];
  readonly stateFolder: string;
}

const resolveFolder = (folder: string): string => tryOrUndefined(() => realPath(folder)) ?? folder;

export class Gateway {
  /** The workspaces that `agent connect` added to the plugin's config. */
  readonly workspaces: readonly string[];

  constructor(
    readonly api: OpenClawApi,
    private readonly setup: PluginSetup,
  ) {
    this.workspaces = asArray(api.pluginConfig?.workspaces).filter((each) => typeof each === 'string');
  }

  get mainKey(): string {
    const { mainKey } = asRecord(this.api.config.session);
    return typeof mainKey === 'string' ? mainKey : 'main';
  }

  findSpool(workspace: string): HookSpool | undefined {
    return HookSpool.find(this.setup.stateFolder, workspace);
  }

  #getAgentFolder(agentId: string): string | undefined {
    const { runtime, config } = this.api;
    return tryOrUndefined(() => runtime.agent?.resolveAgentWorkspaceDir?.(config, agentId));
  }

  /** Returns undefined if the agent is not connected to Steward. */
  findWorkspace({ agentId, sessionKey, workspaceDir }: OpenClawTurn): string | undefined {
    const agentDir = agentId === undefined ? undefined : this.#getAgentFolder(agentId);
    const folders = [agentDir, workspaceDir ?? turns.get(sessionKey)?.workspaceDir].filter((dir) => dir !== undefined);
    if (folders.length === 0) return this.workspaces.length === 1 ? this.workspaces[0] : undefined;
    return folders.map(resolveFolder).find((folder) => this.workspaces.includes(folder));
  }

  listAgents(workspace: string): string[] {
    const { list, entries } = asRecord(this.api.config.agents);
    const ids = [...asArray(list).map((agent) => String(asRecord(agent).id)), ...Object.keys(asRecord(entries))];
    return (ids.length > 0 ? ids : ['main']).filter((agentId) => {
      const folder = this.#getAgentFolder(agentId);
      return folder !== undefined && resolveFolder(folder) === workspace;
    });
  }

  getTurnInfo({ sessionKey = '', trigger, workspaceDir = '' }: OpenClawTurn): OpenClawTurnInfo {
    const { session, bindings, agents } = this.api.config;
    const config = JSON.stringify([session, bindings, agents]);
    return {
      sessionKey,
      trigger,
      workspaceDir,
      mainKey: this.mainKey,
      groupsShareMain: /"groupScope":"main"|"scope":"global"/.test(config),
      lightHeartbeats: config.includes('"lightContext":true'),
    };
  }

  callHook(workspace: string, event: UnknownRecord): Promise<UnknownRecord> {
    const { program, stateFolder } = this.setup;
    const [node = '', ...script] = program;
    return new Promise((resolve, reject) => {
      const args = [...script, 'hook', 'openclaw', '--workspace', workspace, '--state', stateFolder];
      const child = execFile(
        node,
        args,
        { timeout: HOOK_TIMEOUT_MS, killSignal: 'SIGKILL', maxBuffer: 2 ** 26 },
        (error, stdout, stderr) => {
          const cause =
            stderr.split('\n', 1).join('') || (error?.killed ? 'It took too long.' : `${node} did not run.`);
          if (error) reject(new StewardError('bug', `The hook failed. ${cause}`, 'Run `steward doctor`.'));
          else resolve(asRecord(tryOrUndefined((): unknown => JSON.parse(stdout))));
        },
      );
      child.stdin?.on('error', () => undefined).end(JSON.stringify(event));
    });
  }

  /** Only logs a failure. Use it for events that cannot block an action. */
  tryCallHook(workspace: string, event: UnknownRecord): Promise<UnknownRecord | undefined> {
    return this.callHook(workspace, event).catch((error: unknown) => {
      this.api.logger.warn(`Steward: ${getErrorMessage(error)}`);
      return undefined;
    });
  }
}
