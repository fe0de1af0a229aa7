import { config } from 'zod';

// zod tries `eval` when a schema is created, which the content security policy forbids. So this file is imported first.
config({ jitless: true });
