import type { Oddity, Session } from '../common/boot/boot.ts';

/** All that differs in how OpenClaw's releases boot. Lengths are UTF-16 code units. */
export interface Rules {
  /** The root files, in the order in which they take from the budget. */
  readonly files: readonly string[];
  /** Files that leave no placeholder when they are missing. */
  readonly optional: readonly string[];
  /** Files that are no longer loaded, each with the release that stopped it. */
  readonly retired: Readonly<Record<string, string>>;
  readonly lowerCaseMemory: boolean;
  /** The only base names that these sessions load. */
  readonly only: Partial<Record<Session, readonly string[]>>;
  readonly noMemoryIn: readonly Session[];
  /** Whether HEARTBEAT.md is left out once the config turns the heartbeat off. */
  readonly heartbeatSwitch: boolean;
  /** BOOTSTRAP.md is a file like any other, or paid for and never shown, or counts only until first-run setup is done. */
  readonly setupFile: 'plain' | 'hidden' | 'until-done';
  /** Missing files that are written from a template, in a workspace that is set up. */
  readonly seeds: readonly string[];
  readonly injectionSetting: boolean;
  readonly rereadsEachTurn: boolean;
  /** What stands in for a file that is refused; null where it passes for missing. */
  readonly refusals: Partial<Record<Oddity, string | null>>;

  readonly fileLimit: number;
  readonly totalLimit: number;
  readonly ceilings: Readonly<Record<string, number>>;
  readonly perAgentLimits: boolean;
  readonly cut: 'marker-on-top' | 'marker-inside';
  /** Whether a cut steps around surrogate pairs. Half a pair is paid for, and then deleted. */
  readonly safeCuts: boolean;
  /** The digest in a cut AGENTS.md. A `framed` one adds the prose above a line, skips fences and knows Chinese keywords. */
  readonly digest: 'none' | 'bare' | 'framed';

  /** The stock heartbeat prompt, which is deleted from a file that quotes it. */
  readonly stockPrompt?: RegExp;
  readonly squeezesBlankLines: boolean;
  readonly sendsLf: boolean;
  /** Whether the last file in the prompt loses the white space that a clipped marker or a deletion leaves at its end. */
  readonly trimsLastFile: boolean;
  /** Base names in the order of the prompt, where that is not the budget's. Equal names go by path. */
  readonly promptOrder?: readonly string[];
  /** Base names that keep the budget's order among their equals. */
  readonly unsorted: readonly string[];
  /** Base names that come later in the prompt, under a heading of their own. */
  readonly dynamic: readonly string[];
  /** The lines above the files, each with the base name that must be loaded for it to show. */
  readonly preamble: readonly (readonly [line: string, needs?: string])[];

  /** Whether sections of AGENTS.md are repeated after a compaction even if the config names none. */
  readonly refreshByDefault: boolean;
  readonly refreshLimit: number;
  readonly refreshLimitSetting: boolean;
  readonly refreshDash: string;
}
