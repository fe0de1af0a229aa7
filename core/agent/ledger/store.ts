// Stores the ledger in a snapshot, and restores it from one for a machine that has lost it.
import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { isSegmentName, parseLedgerEvents, splitLedgerLines } from '../../../shared/documents/ledger/chain.ts';
import { writeAtomically } from '../../platform/disk/atomic.ts';
import { tryReadRecord, writeRecord } from '../../platform/disk/json.ts';
import type { Oid } from '../../platform/git/formats.ts';
import type { GitStore } from '../../platform/git/store.ts';
import { createFileLeaf, editTree, isFileLeaf, readLeaves, type TreeLeaf } from '../../platform/git/trees.ts';
import { PUBLIC_KEY, type PublicKey } from '../../protocol/keys.ts';
import type { Ledger } from './ledger.ts';

/** The segments of each machine's chain, in order. */
export type LedgerChains = ReadonlyMap<PublicKey, ReadonlyMap<string, Oid>>;

export async function readLedgerChains(store: GitStore, tree: Oid | undefined): Promise<LedgerChains> {
  const chains = new Map<PublicKey, Map<string, Oid>>();
  for (const [name, leaf] of [...(await readLeaves(store, tree))].toSorted(([a], [b]) => (a < b ? -1 : 1))) {
    const [key, segment] = [name.slice(0, name.indexOf('/')), name.slice(name.indexOf('/') + 1)];
    if (PUBLIC_KEY.test(key) && isSegmentName(segment) && isFileLeaf(leaf))
      chains.set(key, (chains.get(key) ?? new Map<string, Oid>()).set(segment, leaf.oid));
  }
  return chains;
}

/** A cache like git's index: the tree that was last stored, and each file's size and modification time then. */
const indexSchema = z.object({ tree: z.string(), stamps: z.record(z.string(), z.string()) });

/** Stores the ledger as it is on disk, so that the steward can see any damage. Reads only the files that changed. */
export function storeLedger(ledger: Ledger, store: GitStore): Promise<Oid> {
  return ledger.locked(async () => {
    const indexFile = path.join(ledger.folder, 'index.json');
    const savedIndex = tryReadRecord(indexSchema, indexFile);
    const index = savedIndex && (await store.has(savedIndex.tree)) ? savedIndex : undefined;
    const stamps: Record<string, string> = {};
    const edits = new Map<string, TreeLeaf | null>();
    for (const key of ledger.keys) {
      for (const segment of ledger.listSegments(key)) {
        const [name, { size, mtimeMs }] = [`${key}/${segment}`, fs.statSync(ledger.file(key, segment))];
        stamps[name] = `${size} ${mtimeMs}`;
        if (index?.stamps[name] !== stamps[name])
          edits.set(name, createFileLeaf(await store.writeText(ledger.read(key, segment))));
      }
    }
    for (const name of Object.keys(index?.stamps ?? {})) if (!(name in stamps)) edits.set(name, null);
    const tree = await editTree(store, index?.tree, edits);
    if (edits.size > 0) writeRecord(indexFile, { tree, stamps });
    return tree;
  });
}

/** For a lost disk or a restored backup. Local entries that the remote lacks are appended again, so the chain does not fork. */
export function restoreLedger(ledger: Ledger, store: GitStore, tree: Oid | undefined): Promise<void> {
  return ledger.locked(async () => {
    for (const [key, segments] of await readLedgerChains(store, tree)) {
      const remoteSegments = new Map<string, string>();
      for (const [segment, oid] of segments) remoteSegments.set(segment, await store.readText(oid));
      const localSegments = ledger.listSegments(key);
      const lines = localSegments.flatMap((segment) => splitLedgerLines(ledger.read(key, segment)));
      const remoteLines = new Set([...remoteSegments.values()].flatMap(splitLedgerLines));
      if ([...remoteLines].every((line, at) => lines[at] === line)) continue;

      for (const [segment, text] of remoteSegments) writeAtomically(ledger.file(key, segment), text);
      for (const segment of localSegments) if (!remoteSegments.has(segment)) fs.rmSync(ledger.file(key, segment));
      if (key === ledger.ownKey) ledger.write(parseLedgerEvents(lines.filter((line) => !remoteLines.has(line))));
    }
  });
}
