import type { Runtime } from '../common/boot/runtime.ts';
import { openClawProfile } from './profile.ts';
import { RELEASES } from './releases.ts';
import { openClawSettings } from './settings.ts';
import { configBeside } from './survey.ts';

export const openClaw: Runtime = {
  name: 'openclaw',
  versions: RELEASES.map((release) => release.version).toReversed(),
  program: 'openclaw',
  packageName: 'openclaw',
  variables: ['OPENCLAW_CONFIG_PATH', 'OPENCLAW_STATE_DIR'],
  telltales: ['SOUL.md', 'IDENTITY.md', 'HEARTBEAT.md', 'TOOLS.md', '.openclaw'],
  isOwner: (host) => host.stat(configBeside(host)) !== undefined,
  workspacesFolder: '.openclaw',
  settings: openClawSettings.shape,
  profile: openClawProfile,
};
