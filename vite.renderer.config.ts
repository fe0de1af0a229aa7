import path from 'node:path';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

export default defineConfig({
  root: path.join(import.meta.dirname, 'renderer'),
  plugins: [react()],
  build: {
    // Where Forge packages it: beside the main bundle, as in dist/. It must be absolute, or it is taken from `root`.
    outDir: path.join(import.meta.dirname, '.vite', 'build', 'ui'),
    emptyOutDir: true,
    // The content security policy allows no data: URLs.
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 2_000,
  },
});
