// Stands in for an installed runtime. It does what script.json beside it says, and writes what it saw to seen.json.
const { spawn } = require('node:child_process');
const fs = require('node:fs');
const net = require('node:net');
const os = require('node:os');
const path = require('node:path');

const script = JSON.parse(fs.readFileSync(path.join(__dirname, 'script.json'), 'utf8'));
const args = process.argv.slice(2).join(' ');
const read = (file) => (fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '');

function filesUnder(folder) {
  return fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const file = path.join(folder, entry.name);
    if (entry.isDirectory()) return filesUnder(file);
    return [[file, entry.isSymbolicLink() ? `-> ${fs.readlinkSync(file)}` : read(file)]];
  });
}

const reaches = (port) =>
  new Promise((resolve) => {
    const socket = net.connect(port, '127.0.0.1');
    socket.on('error', () => resolve(false)).on('connect', () => (socket.destroy(), resolve(true)));
  });

function asOpenClaw() {
  const config = JSON.parse(read(path.join(os.homedir(), '.openclaw/openclaw.json')));
  const files = ['AGENTS.md', 'SOUL.md', 'IDENTITY.md'].map(
    (name) => `## ${path.resolve(name)}\n${read(name).trimEnd()}\n`,
  );
  const preamble =
    'Loaded project context:\nSOUL.md: persona/tone. Follow it unless higher-priority instructions override.';
  const system = `Hello.\n# Project Context\n${preamble}\n${files.join('')}## Runtime\nMade up.`;
  const messages = [
    { role: 'system', content: system },
    { role: 'user', content: args },
  ];
  return [`${config.models.providers.mock.baseUrl}/chat/completions`, { messages }];
}

function asCodex() {
  const text = script.sends ?? read('AGENTS.md');
  const block = `# AGENTS.md instructions for ${process.cwd()}\n\n<INSTRUCTIONS>\n${text}\n</INSTRUCTIONS>`;
  const url =
    /base_url="([^"]+)"/.exec(args)?.[1] ?? process.env.ANTHROPIC_BASE_URL ?? process.env.GOOGLE_GEMINI_BASE_URL;
  return [`${url}/responses`, { input: [{ content: [{ text: block }, { text: args }] }] }];
}

async function main() {
  const root = path.dirname(os.tmpdir());
  const seen = {
    root,
    env: process.env,
    files: Object.fromEntries(filesUnder(root).map(([file, text]) => [path.relative(root, file), text])),
    reachesPort: script.port && (await reaches(script.port)),
  };
  for (const [name, text] of Object.entries(script.writes ?? {})) {
    try {
      fs.writeFileSync(name, text);
    } catch {
      // A link may lead to a folder that was not copied.
    }
  }
  // Its folder's path marks the child, since process numbers differ inside a namespace.
  if (script.leavesChild)
    spawn(process.execPath, ['-e', 'setTimeout(() => {}, 60000)', __dirname], { stdio: 'ignore' });
  fs.writeFileSync(path.join(__dirname, 'seen.json'), JSON.stringify(seen));
  if (script.fails) throw new Error(script.fails);
  if (script.hangs) return void setTimeout(() => {}, 60_000);
  const [url, body] = args.startsWith('agent') ? asOpenClaw() : asCodex();
  await fetch(url, { method: 'POST', body: JSON.stringify(body) });
}

void main();
