import type { ReactNode } from 'react';
import { toastError } from '../app/store.ts';
import { Button } from '../ui/Button.tsx';
import { TextField, type TextFieldProps } from '../ui/Field.tsx';
import { pickFolder } from './opening.ts';

export function FolderField(props: TextFieldProps): ReactNode {
  return (
    <TextField {...props}>
      <Button
        onClick={() => void pickFolder(props.label).then((folder) => folder && props.onChange(folder), toastError)}
      >
        Browse…
      </Button>
    </TextField>
  );
}
