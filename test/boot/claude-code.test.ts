import { slugOf } from '../../shared/boot/claude-code/project.ts';
import { testRecordings } from '../support/recordings.ts';

testRecordings('claude-code', ({ cwd, gitRoot }) => slugOf(gitRoot ?? cwd));
