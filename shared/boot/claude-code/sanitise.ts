// The agent writes its own memory, so the runtime disarms that text before it sends it.

export const HIDDEN = /(?![\t\n\r\u200c\u200d]|\ufe0f)[\p{Cc}\p{Cf}\p{Co}\p{Cn}\p{Default_Ignorable_Code_Point}]/gu;
const OWN_TAG = /<(?=\/?(?:system[-_]reminder|task[-_]notification))/gi;

export const sanitised = (text: string): string =>
  text
    .replace(/\r\n?|[\u2028\u2029]/g, '\n')
    .replace(HIDDEN, '')
    .replace(OWN_TAG, '<\\');
