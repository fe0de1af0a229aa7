export { previewFolder, workspaceSubject } from './folder.ts';
