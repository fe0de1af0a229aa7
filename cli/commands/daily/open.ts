import path from 'node:path';
import { InvalidArgumentError } from 'commander';
import { requireFolder } from '../../../core/platform/disk/folder.ts';
import type { CliCommand } from '../../common/command.ts';
import { printLines, printWarning } from '../../common/output.ts';

/** Fixed, because the browser keeps drafts by origin. */
const DEFAULT_PORT = 47_823;

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('Give a number from 0 to 65535.');
}

export function addOpenCommand(program: CliCommand): void {
  program
    .command('open')
    .description('serve the app on this computer, and open it in the browser')
    .argument('[folder]', 'a fleet, a workspace, or a repository of workspaces')
    .option('--port <number>', 'the port; drafts are kept for each port apart', parsePort, DEFAULT_PORT)
    .option(
      '--behind <name>',
      'also answer to this host name, for a private proxy on this computer, such as `tailscale serve`',
    )
    .option('--no-browser', 'only print the address')
    .example('steward open ~/.openclaw/workspace')
    .handle(async (run, given: string | undefined, options: { port: number; browser: boolean; behind?: string }) => {
      const named = given ?? (run.namesFleet ? run.root : undefined);
      const folder = named === undefined ? undefined : requireFolder(path.resolve(named));
      const { serveApp: serve } = await import('./serve.ts');
      const url = await serve(run.context, options.port, folder, options.behind);
      printLines(run.wantsJson ? JSON.stringify({ url }) : url);
      if (!run.wantsJson) printWarning('Steward is running at that address. Press Ctrl+C to stop it.');
      if (options.behind && !run.wantsJson) printLines(`https://${options.behind}/${new URL(url).search}`);
      if (options.browser) {
        const { default: open } = await import('open');
        const unopened = (): void => printWarning('No browser could be started. Open the address yourself.');
        await open(url).then((child) => child.on('error', unopened), unopened);
      }
      return undefined;
    });
}
