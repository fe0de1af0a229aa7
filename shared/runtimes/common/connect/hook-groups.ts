// The format that Claude Code, Codex and Gemini CLI share: `hooks.<event>` lists groups, and each group lists hooks.
import { listOf, tableOf, type Table } from '../../../base/table.ts';
import type { Configs } from './configs.ts';
import { HOOK_SECONDS, hookLine, isHookLine, type Site } from './connector.ts';

export const hookFor = (site: Site): Table => ({ type: 'command', command: hookLine(site), timeout: HOOK_SECONDS });

export class HookGroups {
  constructor(
    private readonly configs: Configs,
    private readonly site: Site,
    readonly file: string,
    private readonly event: string,
  ) {}

  get groups(): Table[] {
    return listOf(this.configs.get(this.file, ['hooks', this.event])).map(tableOf);
  }

  /** The position of Steward's own hook. */
  get place(): readonly [group: number, index: number] | undefined {
    const indexIn = ({ hooks }: Table): number =>
      listOf(hooks).findIndex((hook) => isHookLine(tableOf(hook).command, this.site));
    const indexes = this.groups.map(indexIn);
    const group = indexes.findIndex((index) => index !== -1);
    return group === -1 ? undefined : [group, indexes[group] ?? 0];
  }

  /** Whether the hook is present, unchanged, and applies to every tool. */
  holds(hook: Table): boolean {
    const [group = -1, index = 0] = this.place ?? [];
    const { matcher, hooks } = this.groups[group] ?? {};
    const found = tableOf(listOf(hooks)[index]);
    return !matcher && !found.async && !found.if && Object.entries(hook).every(([key, value]) => found[key] === value);
  }

  /** A new group is added last, because Codex identifies trusted hooks by their position. */
  add(hook: Table): void {
    if (this.holds(hook)) return;
    const [group] = this.place ?? [];
    const isAlone = group !== undefined && listOf(this.groups[group]?.hooks).length === 1;
    if (!isAlone) this.remove();
    this.configs.set(this.file, ['hooks', this.event, isAlone ? group : this.groups.length], { hooks: [hook] });
  }

  /** With `keepsPositions`, a group that is not the last is emptied instead of removed. */
  remove(keepsPositions = false): void {
    const [group, index] = this.place ?? [];
    if (group === undefined || index === undefined) return;
    const path = ['hooks', this.event, group];
    if (listOf(this.groups[group]?.hooks).length > 1) this.configs.remove(this.file, [...path, 'hooks', index]);
    else if (keepsPositions && group < this.groups.length - 1) this.configs.set(this.file, path, { hooks: [] });
    else this.configs.remove(this.file, path);
  }
}
