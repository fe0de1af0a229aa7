import { startHook } from './hook.ts';

async function startProgram(): Promise<void> {
  // A reader that has seen enough, such as `head`, is no failure.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
  const { createProgram } = await import('./program.ts');
  await createProgram().parseAsync();
}

const [name, ...args] = process.argv.slice(2);
void ((name === 'hook' && startHook(args)) || startProgram());
