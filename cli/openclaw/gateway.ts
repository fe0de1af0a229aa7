// The running OpenClaw, as the plugin sees it. Finds the workspace for an event, and calls `steward hook openclaw`.
import { execFile } from 'node:child_process';
import { Desk } from '../../core/agent/hook/desk.ts';
import { orNothing } from '../../core/platform/disk/errors.ts';
import { realPath } from '../../core/platform/disk/real-path.ts';
import { messageOf, StewardError } from '../../shared/base/errors.ts';
import { listOf, tableOf, type Table } from '../../shared/base/table.ts';
import type { TurnFacts } from '../../shared/documents/receipts/session.ts';
import type { Api, Turn } from './api.ts';
import { turns } from './remembered.ts';

/** OpenClaw gives a hook 15 seconds. */
const MOST_MS = 12_000;

export interface Setup {
  readonly program: readonly string[];
  readonly stateFolder: string;
}

const real = (folder: string): string => orNothing(() => realPath(folder)) ?? folder;

export class Gateway {
  /** The workspaces that `agent connect` added to the plugin's config. */
  readonly workspaces: readonly string[];

  constructor(
    readonly api: Api,
    private readonly setup: Setup,
  ) {
    this.workspaces = listOf(api.pluginConfig?.workspaces).filter((each) => typeof each === 'string');
  }

  get mainKey(): string {
    const { mainKey } = tableOf(this.api.config.session);
    return typeof mainKey === 'string' ? mainKey : 'main';
  }

  deskOf(workspace: string): Desk | undefined {
    return Desk.around(this.setup.stateFolder, workspace);
  }

  #folderOf(agentId: string): string | undefined {
    const { runtime, config } = this.api;
    return orNothing(() => runtime.agent?.resolveAgentWorkspaceDir?.(config, agentId));
  }

  /** Returns undefined if the agent is not connected to Steward. */
  workspaceOf({ agentId, sessionKey, workspaceDir }: Turn): string | undefined {
    const own = agentId === undefined ? undefined : this.#folderOf(agentId);
    const folders = [own, workspaceDir ?? turns.get(sessionKey)?.workspaceDir].filter((folder) => folder !== undefined);
    if (folders.length === 0) return this.workspaces.length === 1 ? this.workspaces[0] : undefined;
    return folders.map(real).find((folder) => this.workspaces.includes(folder));
  }

  agentsIn(workspace: string): string[] {
    const { list, entries } = tableOf(this.api.config.agents);
    const ids = [...listOf(list).map((agent) => String(tableOf(agent).id)), ...Object.keys(tableOf(entries))];
    return (ids.length > 0 ? ids : ['main']).filter((agentId) => {
      const folder = this.#folderOf(agentId);
      return folder !== undefined && real(folder) === workspace;
    });
  }

  factsOf({ sessionKey = '', trigger, workspaceDir = '' }: Turn): TurnFacts {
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

  callHook(workspace: string, event: Table): Promise<Table> {
    const { program, stateFolder } = this.setup;
    const [node = '', ...script] = program;
    return new Promise((resolve, reject) => {
      const args = [...script, 'hook', 'openclaw', '--workspace', workspace, '--state', stateFolder];
      const child = execFile(
        node,
        args,
        { timeout: MOST_MS, killSignal: 'SIGKILL', maxBuffer: 2 ** 26 },
        (error, stdout, stderr) => {
          const cause =
            stderr.split('\n', 1).join('') || (error?.killed ? 'It took too long.' : `${node} did not run.`);
          if (error) reject(new StewardError('bug', `The hook failed. ${cause}`, 'Run `steward doctor`.'));
          else resolve(tableOf(orNothing((): unknown => JSON.parse(stdout))));
        },
      );
      child.stdin?.on('error', () => undefined).end(JSON.stringify(event));
    });
  }

  /** Only logs a failure. Use it for events that cannot block an action. */
  tell(workspace: string, event: Table): Promise<Table | undefined> {
    return this.callHook(workspace, event).catch((error: unknown) => {
      this.api.logger.warn(`Steward: ${messageOf(error)}`);
      return undefined;
    });
  }
}
