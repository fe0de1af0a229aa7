import { create } from 'zustand';
import { callCommand, callShell } from '../api/client.ts';
import { toastError, useApp } from './app.ts';
import { openProject } from './route.ts';

interface OpeningState {
  /** Set while the app's own folder picker is open. */
  readonly picking?: { readonly title: string; readonly answer: (folder: string | undefined) => void } | undefined;
  readonly makingSample: boolean;
}

export const useOpening = create<OpeningState>(() => ({ makingSample: false }));

export async function pickFolder(title: string): Promise<string | undefined> {
  if (useApp.getState().desktop) return (await callShell('pickFolder', { title })).folder;
  const folder = await new Promise<string | undefined>((answer) => useOpening.setState({ picking: { title, answer } }));
  useOpening.setState({ picking: undefined });
  return folder;
}

export function openFolder(): void {
  pickFolder('Open a folder').then((folder) => folder && openProject(folder), toastError);
}

/** The sample is created once, and keeps the user's changes after that. */
async function ensureSampleFolder(): Promise<string> {
  const { sample, hasSample } = await callCommand('project.start', {});
  return hasSample ? sample : (await callCommand('fleet.sample', { folder: sample })).root;
}

export function openSample(): void {
  if (useOpening.getState().makingSample) return;
  useOpening.setState({ makingSample: true });
  void ensureSampleFolder()
    .then(openProject, toastError)
    .then(() => useOpening.setState({ makingSample: false }));
}
