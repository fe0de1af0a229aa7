// Renders the systemd unit and the launchd property list that keep one workspace syncing.

export interface ServiceDefinition {
  readonly name: string;
  readonly command: readonly string[];
  readonly variables: Readonly<Record<string, string>>;
  /** The log file for launchd, which has no journal. */
  readonly log: string;
}

/** systemd treats `%` as a specifier everywhere, and accepts C escapes inside quotes. */
const quoteForSystemd = (text: string): string =>
  `"${text.replace(/[\\"]/g, '\\$&').replaceAll('%', '%%').replaceAll('\n', '\\n').replaceAll('\r', '\\r')}"`;

export function renderSystemdUnit({ name, command, variables }: ServiceDefinition, isSystemWide: boolean): string {
  // Variables are expanded in the arguments, but not in the program's path.
  const words = command.map((word, at) => quoteForSystemd(at === 0 ? word : word.replaceAll('$', '$$$$')));
  return `[Unit]
Description=Steward sync (${name})

[Service]
ExecStart=${words.join(' ')}
${Object.entries(variables)
  .map(([variable, value]) => `Environment=${quoteForSystemd(`${variable}=${value}`)}\n`)
  .join('')}Restart=always
RestartSec=30

[Install]
WantedBy=${isSystemWide ? 'multi-user' : 'default'}.target
`;
}

const renderElement = (tag: string, text: string): string =>
  `<${tag}>${text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')}</${tag}>`;

export const renderLaunchdPlist = ({
  name,
  command,
  variables,
  log,
}: ServiceDefinition): string => `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key>${renderElement('string', name)}
  <key>ProgramArguments</key>
  <array>${command.map((word) => `\n    ${renderElement('string', word)}`).join('')}
  </array>
  <key>EnvironmentVariables</key>
  <dict>${Object.entries(variables)
    .map(([variable, value]) => `\n    ${renderElement('key', variable)}${renderElement('string', value)}`)
    .join('')}
  </dict>
  <key>KeepAlive</key><true/>
  <key>ThrottleInterval</key><integer>30</integer>
  <key>StandardOutPath</key>${renderElement('string', log)}
  <key>StandardErrorPath</key>${renderElement('string', log)}
</dict>
</plist>
`;
