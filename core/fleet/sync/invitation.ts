export { invitationFor } from '../agents/routes.ts';
