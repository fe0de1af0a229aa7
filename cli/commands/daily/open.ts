import path from 'node:path';
import { InvalidArgumentError } from 'commander';
import { requireFolder } from '../../../core/platform/disk/folder.ts';
import type { CliCommand } from '../../common/command.ts';
import { printLines, printWarning } from '../../common/output.ts';

/** Fixed, because the browser stores drafts separately for each origin. */
const DEFAULT_PORT = 47_823;

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('Give a number from 0 to 65535.');
}

export function addOpenCommand(program: CliCommand): void {
  program
    .command('open')
    .description('Open the app in your browser. It is served from this computer.')
    .argument('[folder]', 'a fleet, a workspace, or a repository of workspaces')
    .option('--port <number>', 'the port; each port has its own unsaved drafts', parsePort, DEFAULT_PORT)
    .option('--behind <name>', 'also accept this host name, for a private local proxy such as `tailscale serve`')
    .option('--no-browser', 'only print the address')
    .example('steward open ~/.openclaw/workspace')
    .handle(async (run, argument: string | undefined, options: { port: number; browser: boolean; behind?: string }) => {
      const givenFolder = argument ?? (run.hasFleetOption ? run.root : undefined);
      const folder = givenFolder === undefined ? undefined : requireFolder(path.resolve(givenFolder));
      const { serveApp } = await import('./serve.ts');
      const url = await serveApp(run.context, options.port, folder, options.behind);
      printLines(run.wantsJson ? JSON.stringify({ url }) : url);
      if (!run.wantsJson) printWarning('Steward is running at that address. Press Ctrl+C to stop it.');
      if (options.behind && !run.wantsJson) printLines(`https://${options.behind}/${new URL(url).search}`);
      if (options.browser) {
        const { default: open } = await import('open');
        const onFailure = (): void => printWarning('Could not start a browser. Open the address yourself.');
        await open(url).then((child) => child.on('error', onFailure), onFailure);
      }
      return undefined;
    });
}
