// The agent writes its own memory, so the runtime takes what is invisible out of that text before it sends it.
import { withTagsEscaped } from './tags.ts';

export const HIDDEN =
  /(?![\t\n\r]|\u200c|\u200d|\ufe0e|\ufe0f)[\p{Cc}\p{Cf}\p{Co}\p{Cn}\p{Default_Ignorable_Code_Point}]/gu;

export const sanitised = (text: string): string =>
  withTagsEscaped(text.replace(/\r\n?|[\u2028\u2029]/g, '\n').replace(HIDDEN, ''));
