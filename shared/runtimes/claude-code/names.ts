export const AGENTS_PLUGIN = 'cc-plugin-agents-md@builtin';

/** Where an administrator's policy lies on Linux, macOS and Windows. */
export const MANAGED_FOLDERS = [
  '/etc/claude-code',
  '/Library/Application Support/ClaudeCode',
  'C:/Program Files/ClaudeCode',
];
