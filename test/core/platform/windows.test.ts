// Windows behaviour that can be simulated on Linux: its paths, its errors and its rules for names.
import fs from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { findNodePrograms } from '../../../core/host/boot/guard-record.ts';
import { writeAtomically } from '../../../core/platform/disk/atomic.ts';
import { resolveSafePath } from '../../../core/platform/disk/folder.ts';
import { runProgram } from '../../../core/platform/disk/program.ts';
import { findWindowsProgram } from '../../../core/platform/disk/windows-program.ts';
import { getRemoteKind } from '../../../core/platform/git/address.ts';
import { findWindowsPathProblem } from '../../../shared/base/paths/path-rules.ts';
import { World } from '../../support/world.ts';

function onWindows() {
  const { platform } = process;
  Object.defineProperty(process, 'platform', { value: 'win32' });
  onTestFinished(() => {
    Object.defineProperty(process, 'platform', { value: platform });
    vi.restoreAllMocks();
  });
}

const inUse = () => {
  throw Object.assign(new Error('EPERM'), { code: 'EPERM' });
};

test('a rename waits for a file that is open, but never replaces what was written meanwhile', () => {
  const world = new World();
  const file = world.path('a.md');
  fs.writeFileSync(file, 'old');
  onWindows();
  const rename = vi.spyOn(fs, 'renameSync').mockImplementationOnce(inUse).mockImplementationOnce(inUse);
  writeAtomically(file, 'new');
  expect(fs.readFileSync(file, 'utf8')).toBe('new');

  rename.mockImplementationOnce(() => {
    fs.appendFileSync(file, ', and the agent’s');
    inUse();
  });
  expect(() => writeAtomically(file, 'newer')).toThrow('EPERM');
  expect(fs.readFileSync(file, 'utf8')).toBe('new, and the agent’s');
});

test('names that Windows would refuse or misread are not touched there', () => {
  const bad = ['CON.md', 'memory/nul.tar.md', 'aux/a.md', 'COM1 .md', 'log 10:30.md', 'a./b.md', 'GIT~1/a.md', '?.md'];
  expect(bad.filter((name) => !findWindowsPathProblem(name))).toEqual([]);
  expect(['console.md', 'a.con.md', 'COM10.md', '@home/a b.md', './a.md'].filter(findWindowsPathProblem)).toEqual([]);
  const { root } = new World();
  expect(resolveSafePath(root, 'log 10:30.md')).toContain('10:30');
  onWindows();
  expect(() => resolveSafePath(root, 'log 10:30.md')).toThrow('Windows does not allow : in a name');
});

test('a fleet refuses agent names and new file names that some machines cannot store', async () => {
  const world = new World();
  await world.call('fleet.create', { folder: world.path('fleet') });
  const create = (path) => world.fleet('files.create', { path, text: 'A.\n' });
  await expect(world.fleet('fleet.addAgent', { name: 'Aux' })).rejects.toThrow('AUX for a device');
  await expect(create('shared/con.md')).rejects.toThrow('CON for a device');
  await create('shared/notes/a.md');
  await expect(create('shared/Notes/b.md')).rejects.toThrow('already a folder called notes');
  fs.appendFileSync(world.path('fleet/steward.yaml'), 'agents:\n  ops: {}\n  Ops: {}\n');
  await expect(world.deploy()).rejects.toThrow('"Ops" differs from the agent "ops" only in case');
});

test('programs are found by PATHEXT, never in the working folder, and never run through cmd.exe', () => {
  const shim = (line) => `@ECHO off\r\nSET "_prog=node"\r\n${line}\r\n`;
  const files = {
    'c:\\ws\\git.exe': '',
    'c:\\program files\\git\\git.exe': '',
    'c:\\node\\node.exe': '',
    'c:\\npm\\openclaw': '',
    'c:\\npm\\openclaw.cmd': shim('title %COMSPEC% & "%_prog%"  "%dp0%\\node_modules\\openclaw\\cli.mjs" %*'),
    'c:\\npm\\claude.cmd': shim('"%dp0%\\node_modules\\claude\\claude.exe"   %*'),
    'c:\\npm\\own.bat': 'echo %1',
  };
  const disk = { isFile: (file) => file.toLowerCase() in files, read: (file) => files[file.toLowerCase()] };
  const environment = { Path: '.;"C:\\Program Files\\Git";C:\\npm;C:\\node', PathExt: '.exe;.bat;.cmd' };
  const find = (program) => findWindowsProgram(environment, program, 'C:\\ws', disk);
  expect(['git', './git.exe', 'openclaw', 'claude', 'own', 'none'].map(find)).toEqual([
    ['C:\\Program Files\\Git\\git.exe'],
    ['C:\\ws\\git.exe'],
    ['C:\\node\\node.exe', 'C:\\npm\\node_modules\\openclaw\\cli.mjs'],
    ['C:\\npm\\node_modules\\claude\\claude.exe'],
    'refused',
    'missing',
  ]);
});

test('a program that Node refuses to spawn gives the same error as any other that cannot start', async () => {
  expect(await runProgram({}, [process.execPath, 'a\0b'], { timeoutMs: 1_000 })).toMatchObject({ kind: 'refused' });
});

test('a drive letter is not treated as an SSH host', () => {
  const folders = ['C:\\fleets\\a.git', 'c:/fleets/a.git', '\\\\nas\\share\\a.git', '\\\\?\\C:\\a.git'];
  expect([...folders, 'nas:a.git'].map(getRemoteKind)).toEqual([...folders.map(() => 'folder'), 'ssh']);
});

test('the desktop app never starts itself as Node', () => {
  expect([findNodePrograms({}), findNodePrograms({ isElectron: true })]).toEqual([[process.execPath], []]);
});
