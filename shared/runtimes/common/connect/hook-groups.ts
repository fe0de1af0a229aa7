// The format that Claude Code, Codex and Gemini CLI share: `hooks.<event>` lists groups, and each group lists hooks.
import { asArray, asRecord, type UnknownRecord } from '../../../base/unknown-values.ts';
import type { ConfigEditor } from './config-editor.ts';
import { formatHookCommand, HOOK_TIMEOUT_SECONDS, isStewardHookCommand, type ConnectTarget } from './connector.ts';

export const createHookEntry = (target: ConnectTarget): UnknownRecord => ({
  type: 'command',
  command: formatHookCommand(target),
  timeout: HOOK_TIMEOUT_SECONDS,
});

export class HookGroups {
  constructor(
    private readonly configs: ConfigEditor,
    private readonly target: ConnectTarget,
    readonly file: string,
    private readonly event: string,
    private readonly hook = createHookEntry(target),
  ) {}

  get groups(): UnknownRecord[] {
    return asArray(this.configs.get(this.file, ['hooks', this.event])).map(asRecord);
  }

  /** The position of Steward's own hook. */
  get position(): readonly [group: number, index: number] | undefined {
    const findHookIndex = ({ hooks }: UnknownRecord): number =>
      asArray(hooks).findIndex((hook) => isStewardHookCommand(asRecord(hook).command, this.target));
    const indexes = this.groups.map(findHookIndex);
    const group = indexes.findIndex((index) => index !== -1);
    return group === -1 ? undefined : [group, indexes[group] ?? 0];
  }

  /** Whether the hook is present, unchanged, and applies to every tool. */
  isIntact(): boolean {
    const [group = -1, index = 0] = this.position ?? [];
    const { matcher, hooks } = this.groups[group] ?? {};
    const currentHook = asRecord(asArray(hooks)[index]);
    const isUnchanged = Object.entries(this.hook).every(([key, value]) => currentHook[key] === value);
    return isUnchanged && !matcher && !currentHook.async && !currentHook.if;
  }

  /** A new group is added last, because Codex identifies trusted hooks by their position. */
  add(): void {
    if (this.isIntact()) return;
    const [group] = this.position ?? [];
    const isAlone = group !== undefined && asArray(this.groups[group]?.hooks).length === 1;
    if (!isAlone) this.remove();
    this.configs.set(this.file, ['hooks', this.event, isAlone ? group : this.groups.length], { hooks: [this.hook] });
  }

  /** With `shouldKeepPositions`, a group that is not the last is emptied instead of removed. */
  remove(shouldKeepPositions = false): void {
    const [group, index] = this.position ?? [];
    if (group === undefined || index === undefined) return;
    const path = ['hooks', this.event, group];
    if (asArray(this.groups[group]?.hooks).length > 1) this.configs.remove(this.file, [...path, 'hooks', index]);
    else if (shouldKeepPositions && group < this.groups.length - 1) this.configs.set(this.file, path, { hooks: [] });
    else this.configs.remove(this.file, path);
  }
}
