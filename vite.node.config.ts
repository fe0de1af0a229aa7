import path from 'node:path';
import { defineConfig } from 'vite';

const LAZY_MARKED = 'scripts/lazy-marked.cjs';

// Each entry becomes one file with everything in it, since neither the app nor an agent's machine has node_modules.
export default defineConfig({
  ssr: { noExternal: true },
  plugins: [
    {
      name: 'lazy-marked',
      enforce: 'pre',
      resolveId: (id, importer) =>
        id === 'marked' && !importer?.endsWith(LAZY_MARKED) ? path.join(import.meta.dirname, LAZY_MARKED) : null,
    },
  ],
  build: {
    ssr: true,
    target: 'node20',
    copyPublicDir: false,
    rolldownOptions: { output: { codeSplitting: false } },
  },
});
