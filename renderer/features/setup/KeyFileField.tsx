import type { ReactNode } from 'react';
import { FolderField } from '../../components/FolderField.tsx';
import type { TextFieldProps } from '../../ui/Field.tsx';

export const KEY_COPY = '~/fleet.key';

/** Browsing chooses the folder, and keeps the file's name. */
export function KeyFileField(props: TextFieldProps): ReactNode {
  const name = /[^/\\]+$/.exec(props.value.trim())?.[0] ?? KEY_COPY.slice('~/'.length);
  return <FolderField {...props} placeholder={KEY_COPY} file={name} />;
}
