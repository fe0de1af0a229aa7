import path from 'node:path';
import { testRecordings } from '../../support/recordings.ts';

testRecordings('gemini-cli', ({ cwd }) => path.basename(cwd));
