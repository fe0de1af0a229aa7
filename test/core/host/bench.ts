import fs from 'node:fs';
import path from 'node:path';
import { findIsolation } from '../../../core/host/verify/isolation.ts';
import { World } from '../../support/world.ts';

export const CAN_ISOLATE = typeof findIsolation(process.env.PATH.split(path.delimiter)) !== 'string';

const PACKAGES = {
  codex: { name: '@openai/codex', version: '0.177.3', bin: { codex: 'main.cjs' } },
  openclaw: { name: 'openclaw', version: '2026.9.6', bin: { openclaw: 'main.cjs' } },
  'claude-code': { name: '@anthropic-ai/claude-code', version: '2.1.358', bin: { claude: 'main.cjs' } },
  'gemini-cli': { name: '@google/gemini-cli', version: '0.72.0', bin: { gemini: 'main.cjs' } },
};

/** A workspace in `ws`, a home in `laptop`, and a made-up runtime installed in `install`. */
export class Bench extends World {
  readonly package: string;

  constructor(script = {}, runtime = 'codex', manifest = {}) {
    super();
    this.package = `install/node_modules/${PACKAGES[runtime].name}`;
    fs.mkdirSync(this.path('tmp'));
    this.write({
      'ws/AGENTS.md': 'One.\nTwo.\nThree.\n',
      [`${this.package}/package.json`]: JSON.stringify({ ...PACKAGES[runtime], ...manifest }),
      [`${this.package}/main.cjs`]: fs.readFileSync(path.join(import.meta.dirname, 'made-up-runtime.cjs')),
      [`${this.package}/script.json`]: JSON.stringify(script),
    });
  }

  override env(computer) {
    return { ...super.env(computer), TMPDIR: this.path('tmp') };
  }

  /** The fake runtime uses only loopback, so it may run where the tests cannot create a namespace. */
  verify(args: string[] = [], env = {}) {
    return this.run(['verify', 'ws', '--install', 'install', '--allow-network', ...args], { env });
  }

  link(target, name) {
    fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
    fs.symlinkSync(target, this.path(name));
  }

  get hasStarted() {
    return fs.existsSync(this.path(this.package, 'seen.json'));
  }

  get seen() {
    return JSON.parse(this.read(`${this.package}/seen.json`));
  }

  /** Temporary files, and the processes that have the install's path among their arguments. */
  get leftovers() {
    const commands = fs.readdirSync('/proc').flatMap((pid) => {
      try {
        return [fs.readFileSync(`/proc/${pid}/cmdline`, 'utf8')];
      } catch {
        return [];
      }
    });
    return [...fs.readdirSync(this.path('tmp')), ...commands.filter((line) => line.includes(this.path(this.package)))];
  }
}
