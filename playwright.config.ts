import { defineConfig } from '@playwright/test';
import { findChromium } from './scripts/chromium.js';

export default defineConfig({
  testDir: 'test',
  testMatch: '**/*.spec.ts',
  timeout: 120_000,
  expect: { timeout: 20_000 },
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  use: {
    viewport: { width: 1440, height: 760 },
    actionTimeout: 20_000,
    permissions: ['clipboard-read', 'clipboard-write'],
    launchOptions: { executablePath: findChromium() },
  },
});
