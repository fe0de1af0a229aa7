import { StewardError } from '../../../shared/base/errors.ts';
import { preflight } from '../commands/preflight.ts';
import { tool, words } from './tool.ts';

export const preflightTools = {
  preflight: tool(
    'Before a risky action: check it against your constraints. Give a command, a path that you would write, or the action in words.',
    {
      command: words(100_000, 'A shell command').optional(),
      path: words(4_000, 'A file').optional(),
      action: words(2_000, 'What you mean to do').optional(),
    },
    async ({ context, library }, { command, path: file, action }) => {
      if (!command && !file && !action)
        throw new StewardError('invalid', 'There is no action to check.', 'Give "command", "path" or "action".');
      const result = await preflight(context, {
        workspace: library.membership.workspace,
        command,
        action,
        paths: file ? [file] : [],
      });
      const lines = result.constraints.map(({ title, reason, severity }) =>
        `- ${title} (${severity}). ${reason}`.trim(),
      );
      return [`Verdict: ${result.verdict}.`, ...lines, result.failure ?? ''].join('\n').trim();
    },
    true,
  ),
};
