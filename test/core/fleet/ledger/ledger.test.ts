import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { WorkspaceState } from '../../../../core/agent/workspace/workspace-state.ts';
import { createLedgerVerifier } from '../../../../core/protocol/ledger-signing.ts';
import { EMPTY_CHAIN_HEAD, splitLedgerLines, verifyChain } from '../../../../shared/documents/ledger/chain.ts';
import { World } from '../../../support/world.ts';

const ledgerIn = (world) => new WorkspaceState(world.context('server'), world.path('ws')).ledger;
const loops = (length, action = 'ls') =>
  Array.from({ length }, (_, times) => ({ kind: 'loop', action, times }) as const);
const textOf = (lines) => lines.map((line) => `${line}\n`).join('');

test('each kind of damage is identified, at every entry', async () => {
  const ledger = ledgerIn(new World());
  await ledger.append(new Date(), ...loops(24));
  const [key, file] = [ledger.ownKey, ledger.file(ledger.ownKey, ledger.listSegments(ledger.ownKey)[0])];
  const lines = splitLedgerLines(fs.readFileSync(file, 'utf8'));
  const headOf = (some) => verifyChain(textOf(some), createLedgerVerifier(key), EMPTY_CHAIN_HEAD).head;
  const verdictOn = (text, seen = lines) => verifyChain(text, createLedgerVerifier(key), headOf(seen)).verdict;

  for (const [at, line] of lines.entries()) {
    const before = lines.slice(0, at);
    fs.writeFileSync(file, textOf(before));
    await ledger.append(new Date(), ...loops(lines.length - at, 'pwd'));
    const rewritten = splitLedgerLines(fs.readFileSync(file, 'utf8'));
    const other = at === 0 ? 1 : at - 1;
    const cases = [
      ['intact', textOf(lines), before],
      ['altered', textOf(lines.with(at, line.replace('"ls"', '"rm"')))],
      ['altered', textOf(lines.with(at, line.replace(/\t./, '\t!')))],
      ['altered', textOf(lines.with(at, 'not JSON'))],
      ['reordered', textOf(lines.with(at, lines[other]).with(other, line))],
      ['shortened', textOf(before)],
      ['shortened', textOf(lines.toSpliced(at, 1))],
      ['shortened', textOf(before) + line.slice(0, 40)],
      ['forked', textOf(rewritten)],
      ['forked', textOf(lines.toSpliced(at + 1, 0, rewritten[at]))],
      ['torn', textOf(before) + line.slice(0, 40), before],
      ['torn', textOf(before) + line, before],
    ];
    expect(
      cases.map(([, text, seen]) => verdictOn(text, seen)),
      `entry ${at + 1}`,
    ).toEqual(cases.map(([verdict]) => verdict));
  }
});

test('a truncated ledger raises an alert until the steward trusts it, and a half-written entry is repaired automatically', async () => {
  const world = await new World().start();
  const ledger = ledgerIn(world);
  await ledger.append(new Date(), ...loops(249));
  await world.report();
  const last = ledger.file(ledger.ownKey, ledger.listSegments(ledger.ownKey).at(-1));
  const verify = (...args) =>
    world.run(['ledger', 'verify', ...args], { cwd: 'fleet', computer: args[0] ? 'server' : 'laptop' });
  const alerts = async () =>
    JSON.stringify((await world.fleet('status.read')).alerts.filter(({ kind }) => kind === 'ledger'));

  fs.appendFileSync(last, '{"format":1,"se');
  expect(await verify('--workspace', world.path('ws'))).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/torn/),
  });
  await ledger.append(new Date(), ...loops(1));
  await world.report();
  expect((await verify()).stdout).toMatch(/intact .* 252 entries/);

  fs.rmSync(last);
  await world.report();
  expect(await verify()).toMatchObject({ code: 1, stderr: expect.stringMatching(/shortened.*200.*252/) });
  expect(await alerts()).toMatch(/ledger is shortened/);
  await ledger.append(new Date(), ...loops(60));
  await world.report();
  expect(await alerts()).toMatch(/ledger is forked/);

  await world.fleet('ledger.accept', { agent: 'ops' });
  expect([await alerts(), (await verify()).code]).toEqual(['[]', 0]);

  const first = ledger.file(ledger.ownKey, ledger.listSegments(ledger.ownKey)[0]);
  fs.writeFileSync(first, fs.readFileSync(first, 'utf8').replace('"times":7}', '"times":77}'));
  await world.report();
  expect(await alerts()).toMatch(/altered. Entry 9 /);
  expect(JSON.stringify((await world.fleet('ledger.replay', { agent: 'ops', at: 'now' })).events)).toContain('loop');
  expect((await world.fleet('ledger.accept', { agent: 'ops' })).problem.message).toMatch(/is still not valid/);
});

test('a machine restored from a backup continues the same chain, and loses no entry', async () => {
  const world = await new World().start();
  const [state, backup] = [world.path('server/state'), world.path('backup')];
  fs.cpSync(state, backup, { recursive: true });
  await ledgerIn(world).append(new Date(), ...loops(3, 'sent'));
  await world.report();

  fs.rmSync(state, { recursive: true });
  fs.cpSync(backup, state, { recursive: true });
  await ledgerIn(world).append(new Date(), ...loops(2, 'since'));
  await world.report();
  expect((await world.fleet('ledger.verify')).chains).toMatchObject([{ verdict: 'intact', head: { count: 6 } }]);

  fs.rmSync(path.join(state, 'workspaces'), { recursive: true });
  await world.deploy();
  await world.join();
  await world.pull();
  await world.fleet('sync.trust', { agent: 'ops' });
  expect((await world.fleet('ledger.verify')).chains).toContainEqual(
    expect.objectContaining({ verdict: 'intact', head: expect.objectContaining({ count: 6 }) }),
  );
});
