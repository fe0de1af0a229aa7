// The shared templates have only headings and comments, so they put nothing in the boot block until someone writes in them.
export const FILE_TEMPLATES = [
  {
    title: 'Soul',
    path: 'SOUL.md',
    shared: false,
    text: `# Soul

## Purpose

You look after <what>, for <whom>.

## Voice

- Answer first, then give the reason.
- Say how sure you are, and what you did not check.

## Judgement

- Prefer the step that can be undone.
- When two instructions disagree, stop and ask.
`,
  },
  {
    title: 'Foundation',
    path: 'foundation.md',
    shared: true,
    text: `# Foundation

<!-- Facts about your organisation that rarely change: what it does, who decides what, and which systems are live.
     Every agent reads them at every start, so keep them short. Comments like this one are left out. -->
`,
  },
  {
    title: 'Constraints',
    path: 'constraints.md',
    shared: true,
    text: `# Constraints

<!-- Give each constraint a heading, then its reason. Agents read their constraints at every start. For example:

## Keep the live orders
- severity: block
- agents: all

Customers' orders live on orders-live. Rehearse on orders-scratch.
-->
`,
  },
  {
    title: 'Shared memory',
    path: 'memory/shared.md',
    shared: true,
    text: `# Shared memory

<!-- What every agent should be able to look up, one fact to a list item. -->
`,
  },
];
