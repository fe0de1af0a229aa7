// Makes the disk fail at the nth call that changes it, in this process. That costs far less than a process for each.
import fs from 'node:fs';

const CHANGES = ['openSync', 'writeFileSync', 'renameSync', 'mkdirSync', 'rmSync'];
const failure = (code, path) =>
  Object.assign(new Error(code), { code, syscall: 'write', path: typeof path === 'string' ? path : undefined });

/**
 * After a `crash` nothing more reaches the disk, not even a clean-up. On a `full` disk files can still be renamed and
 * deleted. In both cases the failing write is left half done. Returns whether the work reached that call.
 */
export async function withFault(kind: 'crash' | 'full', nth, work) {
  const real = Object.fromEntries(CHANGES.map((name) => [name, fs[name]]));
  let [left, depth] = [nth, 0];
  for (const name of CHANGES) {
    fs[name] = (target, ...rest) => {
      const needsRoom = {
        openSync: /^[wa]/.test(rest[0]),
        writeFileSync: true,
        mkdirSync: name === 'mkdirSync' && !fs.existsSync(target),
      }[name];
      // A partly written git object is absent wherever the write stops, so it fails only once: halfway through its bytes.
      const isObject = String(target).includes('/objects/');
      const counts =
        depth === 0 && (left <= 0 || !isObject) && (needsRoom ?? (kind === 'crash' && fs.existsSync(target)));
      if (counts && --left <= 0) {
        const isTorn = left === 0 && name === 'writeFileSync' && !(rest[1]?.flag === 'wx' && fs.existsSync(target));
        depth++;
        if (isTorn) real[name](target, rest[0].slice(0, rest[0].length >> 1), rest[1]);
        depth--;
        throw failure(kind === 'full' ? 'ENOSPC' : 'ECRASH', target);
      }
      depth++;
      try {
        return real[name](target, ...rest);
      } finally {
        depth--;
      }
    };
  }
  try {
    const outcome = await work().then(
      (result) => ({ result }),
      (error) => ({ error }),
    );
    return { struck: left <= 0, ...outcome };
  } finally {
    Object.assign(fs, real);
  }
}
