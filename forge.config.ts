import path from 'node:path';
import { MakerDeb } from '@electron-forge/maker-deb';
import { MakerSquirrel } from '@electron-forge/maker-squirrel';
import { MakerZIP } from '@electron-forge/maker-zip';
import { FusesPlugin } from '@electron-forge/plugin-fuses';
import { VitePlugin } from '@electron-forge/plugin-vite';
import type { ForgeConfig } from '@electron-forge/shared-types';
import { FuseV1Options, FuseVersion } from '@electron/fuses';

/** Set by scripts/check-forge.js, which packages around a stand-in where Electron's binary cannot be had. */
const standInFolder = process.env.STEWARD_ELECTRON_STAND_IN;

const ICON = 'electron/icons/icon';

const fuses = new FusesPlugin({
  version: FuseVersion.V1,
  [FuseV1Options.RunAsNode]: false,
  [FuseV1Options.EnableNodeOptionsEnvironmentVariable]: false,
  [FuseV1Options.EnableNodeCliInspectArguments]: false,
  [FuseV1Options.GrantFileProtocolExtraPrivileges]: false,
  [FuseV1Options.EnableEmbeddedAsarIntegrityValidation]: true,
  [FuseV1Options.OnlyLoadAppFromAsar]: true,
});

const config: ForgeConfig = {
  outDir: standInFolder && path.join(standInFolder, 'out'),
  packagerConfig: {
    // The packager adds each platform's ending.
    icon: ICON,
    appBundleId: 'app.steward.desktop',
    appCategoryType: 'public.app-category.developer-tools',
    asar: { unpack: '**/.vite/build/worker.cjs' },
    electronZipDir: standInFolder,
  },
  makers: [
    // Squirrel empties %LOCALAPPDATA%\<name> as it installs and uninstalls, and the one called "steward" holds the keys.
    new MakerSquirrel({ name: 'steward_desktop', setupIcon: `${ICON}.ico` }),
    new MakerZIP({}, ['darwin', 'linux', 'win32']),
    // The package's name is also that of its link in /usr/bin, where `steward` is the command.
    new MakerDeb({
      options: { name: 'steward-desktop', bin: 'Steward', icon: `${ICON}.png`, categories: ['Development'] },
    }),
  ],
  plugins: [
    new VitePlugin({
      build: [
        { entry: 'electron/main.ts', config: 'vite.node.config.ts', target: 'main' },
        { entry: 'core/api/server/worker.ts', config: 'vite.node.config.ts', target: 'main' },
      ],
      renderer: [{ name: 'ui', config: 'vite.renderer.config.ts' }],
    }),
    fuses,
  ],
};

export default config;
