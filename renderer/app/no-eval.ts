import { config } from 'zod';

// zod tries `eval` as soon as a schema is made, and the content security policy forbids it. So this is imported first.
config({ jitless: true });
