import { execFile, execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

export const ROOT = path.resolve(import.meta.dirname, '../..');
export const CLI = path.join(ROOT, 'dist/steward.cjs');

/** Steward flushes every write, which is slow on a real disk. So a RAM disk is used if there is one with enough space. */
function scratchFolder() {
  const mount =
    fs.existsSync('/proc/mounts') && /^\S+ \/dev\/shm tmpfs (\S+)/m.exec(fs.readFileSync('/proc/mounts', 'utf8'));
  if (!mount || /noexec|^ro/.test(mount[1])) return os.tmpdir();
  const { bavail, bsize } = fs.statfsSync('/dev/shm');
  return bavail * bsize > 2 ** 31 ? '/dev/shm' : os.tmpdir();
}
const SCRATCH = scratchFolder();

export function writeTree(root, files) {
  fs.mkdirSync(root, { recursive: true });
  for (const [name, content] of Object.entries<string | Buffer>(files)) {
    fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    fs.writeFileSync(path.join(root, name), content);
  }
  return root;
}

/** Every file under a folder, hidden ones too, with its bytes as Latin-1. */
export function readTree(root) {
  const names = fs.readdirSync(root, { recursive: true, encoding: 'utf8' }).toSorted();
  const files = names.filter((name) => fs.lstatSync(path.join(root, name)).isFile());
  return Object.fromEntries(files.map((name) => [name, fs.readFileSync(path.join(root, name), 'latin1')]));
}

/** A separate folder for one test, with simulated computers that share nothing with the real one. */
export class Sandbox {
  root = fs.realpathSync(fs.mkdtempSync(path.join(SCRATCH, 'steward-test-')));
  searchPath = [process.env.PATH];

  path(...parts) {
    return path.join(this.root, ...parts);
  }

  write(files) {
    writeTree(this.root, files);
  }

  read(file) {
    return fs.readFileSync(this.path(file), 'utf8');
  }

  edit(file, change) {
    this.write({ [file]: change(this.read(file)) });
  }

  env(computer) {
    fs.mkdirSync(this.path(computer), { recursive: true });
    return {
      PATH: this.searchPath.join(path.delimiter),
      HOME: this.path(computer),
      STEWARD_HOME: this.path(computer, 'state'),
      GIT_CONFIG_NOSYSTEM: '1',
    };
  }

  git(folder, ...args) {
    const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
    return execFileSync('git', [...identity, ...args], {
      cwd: this.path(folder),
      env: this.env('laptop'),
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim();
  }

  /** Runs the built command in a process of its own. */
  run(args, { computer = 'laptop', cwd = '', env = {}, cli = CLI } = {}) {
    return new Promise<{ code: number; stdout: string; stderr: string }>((resolve) => {
      const options = { cwd: this.path(cwd), env: { ...this.env(computer), ...env }, maxBuffer: 2 ** 28 };
      execFile(process.execPath, [cli, ...args], options, (error, stdout, stderr) =>
        resolve({ code: error ? Number(error.code ?? -1) : 0, stdout, stderr }),
      );
    });
  }

  async json(args, options?) {
    const { code, stdout, stderr } = await this.run([...args, '--json'], options);
    if (code !== 0) throw new Error(`steward ${args.join(' ')} exited with ${code}: ${stderr}`);
    return JSON.parse(stdout);
  }

  demo() {
    return this.json(['demo', 'fleet']);
  }

  remove() {
    fs.rmSync(this.root, { recursive: true, force: true });
  }
}
