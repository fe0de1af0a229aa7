import type { ReactNode } from 'react';
import { toastError } from '../state/app.ts';
import { pickFolder } from '../state/open-project.ts';
import { Button } from '../ui/Button.tsx';
import { TextField, type TextFieldProps } from '../ui/Field.tsx';

/** With `file`, Browse fills in the path of that file in the chosen folder. */
export function FolderField({ file, ...props }: TextFieldProps & { file?: string }): ReactNode {
  async function browse(): Promise<void> {
    const folder = await pickFolder(file ? `The folder for ${file}` : props.label);
    if (folder) props.onChange(file ? `${folder.replace(/[/\\]$/, '')}/${file}` : folder);
  }
  return (
    <TextField {...props}>
      <Button onClick={() => void browse().catch(toastError)}>Browse…</Button>
    </TextField>
  );
}

export const DEFAULT_KEY_FILE = '~/fleet.key';

/** Browsing chooses the folder, and keeps the file's name. */
export function KeyFileField(props: TextFieldProps): ReactNode {
  const name = /[^/\\]+$/.exec(props.value.trim())?.[0] ?? DEFAULT_KEY_FILE.slice('~/'.length);
  return <FolderField {...props} placeholder={DEFAULT_KEY_FILE} file={name} />;
}
