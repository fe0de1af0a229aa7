import { create } from 'zustand';
import { callCommand, callShell } from '../api/client.ts';
import { toastError, useApp } from './app.ts';
import { openProject } from './route.ts';

interface OpeningState {
  /** The question that the app's own folder picker is asking. */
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

/** The sample is made once, and is as one left it the next time. */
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
