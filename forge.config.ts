import { MakerDeb } from '@electron-forge/maker-deb';
import { MakerSquirrel } from '@electron-forge/maker-squirrel';
import { MakerZIP } from '@electron-forge/maker-zip';
import { FusesPlugin } from '@electron-forge/plugin-fuses';
import { VitePlugin } from '@electron-forge/plugin-vite';
import type { ForgeConfig } from '@electron-forge/shared-types';
import { FuseV1Options, FuseVersion } from '@electron/fuses';

/** Set by scripts/check-forge.js, which packages around a stand-in where Electron's binary cannot be had. */
const standInFolder = process.env.STEWARD_ELECTRON_STAND_IN;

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
  packagerConfig: {
    executableName: 'steward-desktop',
    asar: { unpack: '**/.vite/build/worker.cjs' },
    electronZipDir: standInFolder,
  },
  makers: [
    new MakerSquirrel({ exe: 'steward-desktop.exe' }),
    new MakerZIP({}, ['darwin']),
    new MakerDeb({ options: { bin: 'steward-desktop' } }),
  ],
  plugins: [
    new VitePlugin({
      build: [
        { entry: 'electron/main.ts', config: 'vite.node.config.ts', target: 'main' },
        { entry: 'core/server/worker.ts', config: 'vite.node.config.ts', target: 'main' },
      ],
      renderer: [{ name: 'ui', config: 'vite.renderer.config.ts' }],
    }),
    // Fuses are bits in the real binary.
    ...(standInFolder ? [] : [fuses]),
  ],
};

export default config;
