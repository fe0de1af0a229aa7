import { EMPTY_CONSTRAINT, type ConstraintDraft } from './constraint.ts';

const ROWS: readonly ({ readonly name: string; readonly label: string } & Partial<ConstraintDraft>)[] = [
  {
    name: 'production-data',
    label: 'Production data',
    title: 'Never destroy production data',
    reason: 'Customers depend on it, and a backup loses all that came after. Rehearse on a scratch copy.',
    severity: 'block',
    command: ['psql', 'mysql', 'mariadb', 'mongosh', 'redis-cli', 'dropdb', 'rails', 'rake', 'prisma'],
    mentions: ['prod', 'prod[-_0-9]*', '*[-_]prod', '*[-_]prod[-_0-9]*', '*production*'],
    pattern: [
      '(?i)\\b(drop\\s+(database|schema|table)|truncate\\s|delete\\s+from)',
      '(?i)\\b(dropdb|dropDatabase|flushall|flushdb|db:drop|db:reset|migrate\\s+reset)\\b',
    ],
    catches: ['`psql -h db.prod.example.com -c "DROP TABLE orders"`', '`RAILS_ENV=production rails db:drop`'],
    ignores: ['`psql -h db.prod.example.com -c "SELECT 1"`', '`git commit -m "drop table from the prod docs"`'],
  },
  {
    name: 'force-pushes',
    label: 'Force pushes',
    title: 'Never force a push',
    reason: 'It throws away commits that others have built on. Add a commit that undoes the mistake.',
    severity: 'block',
    command: ['git push --force', 'git push -f', 'git push --mirror', 'git push +*'],
    catches: ['`git push -f origin main`'],
    ignores: ['`git push --force-with-lease origin my-branch`'],
  },
  {
    name: 'mass-deletion',
    label: 'Mass deletion',
    title: 'Ask before deleting many files at once',
    reason: 'One wrong word deletes far more than was meant. List what would go, and wait for a yes.',
    severity: 'ask',
    command: ['rm -r', 'rm --recursive', 'find -delete', 'git clean -f', 'rsync --delete', 'aws s3 rm --recursive'],
    catches: ['`sudo rm -rf /srv/uploads`'],
    ignores: ['`rm notes.txt`'],
  },
  {
    name: 'sending-mail',
    label: 'Sending mail',
    title: 'Ask before sending mail',
    reason: 'It goes out in our name and cannot be called back. Write a draft, and wait for a yes.',
    severity: 'ask',
    pattern: [
      '^(sendmail|mailx?|msmtp|mutt|swaks) (-|\\S+@)',
      '^(gog|himalaya|aws) .*\\bsend(-email)?(\\s|$)',
      '(?i)^[\\w-]+_(send_?e?mail|g?mail_+send)$',
    ],
    catches: ['`cat offer.txt | sendmail all@example.com`', 'tool `mcp__gmail__send_email`'],
    ignores: ['`grep sendmail /var/log/syslog`', 'tool `mcp__gmail__create_draft`'],
  },
  {
    name: 'spending',
    label: 'Spending',
    title: 'Ask before spending money',
    reason: 'Give the price, say whether it recurs, and wait for a yes.',
    severity: 'ask',
    command: [
      'terraform apply',
      'aws ec2 run-instances',
      'aws route53domains register-domain',
      'gcloud compute instances create',
      'az vm create',
      'stripe payouts create',
    ],
    catches: ['`aws ec2 run-instances --instance-type p5.48xlarge`'],
    ignores: ['`terraform plan`'],
  },
];

export const STARTER_CONSTRAINTS = ROWS.map(({ name, label, ...fields }) => ({
  name,
  label,
  draft: { ...EMPTY_CONSTRAINT, ...fields },
}));
