import fs from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { print } from '../../cli/common/output.ts';

test.each(['EPIPE', 'EOF'])(
  'printing waits while a pipe is full, and stops when its reader has closed it: %s',
  (end) => {
    const answers = [2, 'EAGAIN', 2, end];
    onTestFinished(() => void vi.restoreAllMocks());
    vi.spyOn(fs, 'fstatSync').mockReturnValue(fs.statSync(import.meta.filename));
    const written = vi.spyOn(fs, 'writeSync').mockImplementation(() => {
      const answer = answers.shift();
      if (typeof answer === 'number') return answer;
      throw Object.assign(new Error('No write'), { code: answer });
    });
    print('abcdef');
    expect(written.mock.calls.map(([, , at]) => at)).toEqual([0, 2, 2, 4]);
  },
);
