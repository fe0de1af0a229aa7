import { testRecordings } from '../../support/recordings.ts';

testRecordings('codex', () => '', { joined: true });
