import { expect, test } from 'vitest';
import { findSectionsLostInBoot } from '../../../shared/runtimes/common/boot/coverage.ts';
import { LONG_MEMORY } from '../../support/texts.ts';
import { FILES, World } from '../../support/world.ts';

const UNDERLINED = LONG_MEMORY.replace(/^## (.*)/gm, '$1\n-----');

test.each(['\n', '\r\n', '\r'])(
  'sections under underlined headings are pinned, lost and compared, with %j',
  async (ending) => {
    const text = UNDERLINED.replaceAll('\n', ending);
    const world = await new World().start({ files: { ...FILES, 'MEMORY.md': text } });
    const pin = (place) => world.fleet('pins.add', { agent: 'ops', pin: { file: 'MEMORY.md', ...place } });
    expect(await pin({ section: 'Topic 1' })).toMatchObject({ status: 'holds', passages: 1 });
    expect(await pin({ text: 'Topic 2 fact 3 is' })).toMatchObject({ status: 'holds' });
    expect(await pin({ section: 'Money' })).toMatchObject({ status: 'cut' });

    const { files } = await world.fleet('boot.preview', { agent: 'ops' });
    const memory = files.find(({ name }) => name === 'MEMORY.md');
    expect(findSectionsLostInBoot(memory, text)).toContainEqual(
      expect.objectContaining({ title: 'Money', whole: true }),
    );
    const { lost } = await world.fleet('boot.upgrade', { agent: 'ops', to: '2026.4.21' });
    expect(lost).toContainEqual({ file: 'MEMORY.md', title: 'Topic 11', lines: 20, whole: true });
  },
);
