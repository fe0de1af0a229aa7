// How `openclaw doctor --fix` rewrites AGENTS.md when it removes TOOLS.md.
import { shortHash } from '../../base/text/hash.ts';

const MERGED_HEADING = '### Local notes (migrated from TOOLS.md)';

/** The three TOOLS.md templates that count as unedited. Older templates are merged as if they were notes. */
const TEMPLATE_HASHES = ['50a966e89fc8', 'd0c70f607e2c', 'abbb65b89fff'];

export const hasOwnNotes = (tools: string): boolean =>
  tools.trim() !== '' && !TEMPLATE_HASHES.includes(shortHash(tools));

/** Lines of the AGENTS.md templates that refer to TOOLS.md: the new text, followed by its known old forms. */
const TOOLS_REFERENCES: readonly (readonly [now: string, ...before: string[]])[] = [
  [
    'Skills define how tools work. Keep environment-specific local notes in this section.',
    'Skills provide your tools. When you need one, check its `SKILL.md`. Keep local notes (camera names, SSH details, voice preferences) in `TOOLS.md`.',
  ],
  [
    "- Keep environment-specific notes in this file's `## Tools` section.",
    '- Keep environment-specific notes in `TOOLS.md` (notes for skills).',
    '- Keep environment-specific notes in `TOOLS.md` (Notes for Skills).',
  ],
  [
    '- You learn a lesson -> update `AGENTS.md` or the relevant skill.',
    '- You learn a lesson -> update `AGENTS.md`, `TOOLS.md`, or the relevant skill.',
  ],
  [
    '- When you learn a lesson → update AGENTS.md or the relevant skill',
    '- When you learn a lesson → update AGENTS.md, TOOLS.md, or the relevant skill',
  ],
  [
    'Skills 定义工具的使用方式。请将环境特定的本地笔记保存在本节中。',
    'Skills 提供你的工具。当你需要某个工具时，查看它的 `SKILL.md`。在 `TOOLS.md` 中保存本地笔记（摄像头名称、SSH 详情、语音偏好等）。',
  ],
  [
    '技能定义工具的使用方式。请将环境特定的本地笔记保存在本节中。',
    '技能提供你的工具。当你需要某个工具时，查看它的 `SKILL.md`。在 `TOOLS.md` 中保存本地笔记（摄像头名称、SSH 详情、语音偏好等）。',
  ],
  ['- 将环境特定的笔记保存在本文件的 `## Tools` 部分。', '- 在 `TOOLS.md` 中保存环境特定的笔记（Skills 注意事项）。'],
  [
    '- 将环境相关的备注保存在本文件的 `## Tools` 部分。',
    '- 将环境相关的备注保存在 `TOOLS.md`（Skills 备注）中。',
    '- 将环境相关的备注保存在 `TOOLS.md`（技能备注）中。',
  ],
  [
    '- 当你学到教训 → 更新 AGENTS.md 或相关 Skills 文件',
    '- 当你学到教训 → 更新 AGENTS.md、TOOLS.md 或相关 Skills 文件',
  ],
  ['- 当你学到教训 → 更新 AGENTS.md 或相关技能文件', '- 当你学到教训 → 更新 AGENTS.md、TOOLS.md 或相关技能文件'],
];

/**
 * The body of the first `## Tools` section, as OpenClaw finds it. It ignores each line up to its last CR, and leaves that
 * text out of its offsets too. So a CRLF file has no such section, and a file with mixed endings is split too early.
 */
function findToolsSection(agents: string): { from: number; to: number } | undefined {
  let from: number | undefined;
  let end = 0;
  let fence = '';
  for (const whole of agents.split(/(?<=\n)/)) {
    const line = whole.split(/[\r\u2028\u2029]/).at(-1) ?? '';
    const start = end;
    end += line.length;
    const [, run = '', after = ''] = /^\s*(`{3,}|~{3,})(.*)/.exec(line) ?? [];
    if (fence) {
      if (run.startsWith(fence) && after.trim() === '') fence = '';
    } else if (run) fence = run;
    else if (from === undefined) from = /^##\s+tools\s*#*\s*$/i.test(line) ? end : undefined;
    else if (/^##?\s./.test(line)) return { from, to: start };
  }
  return from === undefined ? undefined : { from, to: agents.length };
}

/** The new lines mention local notes, so the Tools section also gets a heading for those. */
export function withoutToolsReferences(agents: string): string {
  let text = agents;
  for (const [now, ...forms] of TOOLS_REFERENCES) for (const form of forms) text = text.replaceAll(form, now);
  const body = text === agents ? undefined : findToolsSection(text);
  if (!body || /^###\s+local notes(?!\S)/im.test(text.slice(body.from, body.to))) return text;
  return `${text.slice(0, body.from)}\n### Local notes\n${text.slice(body.from)}`;
}

const withTrailingBlankLine = (text: string): string =>
  text === '' || text.endsWith('\n\n') ? text : text + (text.endsWith('\n') ? '\n' : '\n\n');

const insertBlock = (text: string, at: number, addition: string): string =>
  withTrailingBlankLine(text.slice(0, at)) +
  (at < text.length ? withTrailingBlankLine(addition) + text.slice(at) : addition);

export function withToolsNotes(agents: string, notes: string): string {
  const earlier = agents.indexOf(MERGED_HEADING);
  if (earlier >= 0)
    return agents.includes(notes) ? agents : insertBlock(agents, earlier + MERGED_HEADING.length, notes);
  const body = findToolsSection(agents);
  return insertBlock(agents, body?.to ?? agents.length, `${body ? '' : '## Tools\n\n'}${MERGED_HEADING}\n\n${notes}`);
}
