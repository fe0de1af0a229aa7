import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import { findFreePorts } from '../../core/host/verify/mock.ts';

export const SSHD = '/usr/sbin/sshd';

/** A real sshd on loopback, with keys and a config of its own, over a fresh bare repository. */
export async function startSshd(box) {
  box.git('', 'init', '--bare', 'served/fleet.git');
  for (const name of ['host', 'user', 'stranger'])
    execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', box.path(name)]);
  const [port] = await findFreePorts(1);
  box.write({
    sshd_config: `ListenAddress 127.0.0.1:${port}\nHostKey ${box.path('host')}\nAuthorizedKeysFile ${box.path('user.pub')}\nStrictModes no\nPidFile none\nUsePAM no\nPasswordAuthentication no\nKbdInteractiveAuthentication no\n`,
    known_hosts: `[127.0.0.1]:${port} ${box.read('host.pub')}`,
  });
  // When started by root, sshd needs the empty folder that its service would have created.
  if (process.getuid?.() === 0) fs.mkdirSync('/run/sshd', { recursive: true });
  const server = spawn(SSHD, ['-D', '-e', '-f', box.path('sshd_config')], { stdio: ['ignore', 'ignore', 'pipe'] });
  const [said] = await once(server.stderr, 'data');
  if (!String(said).includes('listening')) throw new Error(String(said));
  server.stderr.resume();
  return {
    url: `ssh://${os.userInfo().username}@127.0.0.1:${port}${box.path('served/fleet.git')}`,
    environment: (key = 'user', hosts = 'known_hosts') => ({
      GIT_SSH_COMMAND: `ssh -F /dev/null -i ${box.path(key)} -o IdentitiesOnly=yes -o UserKnownHostsFile=${box.path(hosts)}`,
    }),
    stop: () => (server.kill(), once(server, 'exit')),
  };
}
