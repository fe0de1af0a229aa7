import type { Runtime } from '../common/boot/runtime.ts';
import { getSiblingConfigFile } from './detect.ts';
import { createOpenClawProfile } from './profile.ts';
import { RECORDED_RELEASES } from './releases.ts';
import { openClawSettings } from './settings.ts';

export const openClaw: Runtime = {
  name: 'openclaw',
  versions: RECORDED_RELEASES.map((release) => release.version).toReversed(),
  program: 'openclaw',
  packageName: 'openclaw',
  variables: ['OPENCLAW_CONFIG_PATH', 'OPENCLAW_STATE_DIR'],
  markerFiles: ['SOUL.md', 'IDENTITY.md', 'HEARTBEAT.md', 'TOOLS.md', '.openclaw'],
  isOwner: (host) => host.stat(getSiblingConfigFile(host)) !== undefined,
  workspacesFolder: '.openclaw',
  settings: openClawSettings.shape,
  profile: createOpenClawProfile,
};
