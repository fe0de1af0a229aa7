import { defineConfig } from 'vite';

// Each entry becomes one file with everything in it, since neither the app nor an agent's machine has node_modules.
export default defineConfig({
  ssr: { noExternal: true },
  build: {
    ssr: true,
    target: 'node20',
    copyPublicDir: false,
    rolldownOptions: { output: { codeSplitting: false } },
  },
});
