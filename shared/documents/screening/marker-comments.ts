// Tells the comments with which programs label their entries from those that say something.
import { findInstruction } from '../flags/instruction.ts';
import { screenText } from './screen.ts';

const THREE_WORDS = /\p{L}[\s,.;:!?]{1,9}\p{L}{1,40}[\s,.;:!?]{1,9}\p{L}/u;
const CJK_PHRASE = /\p{sc=Han}{4}|[\p{sc=Han}\p{sc=Hiragana}\p{scx=Katakana}]{6}|(?:\p{sc=Hangul} ?){6}/u;
const JOINED_WORDS = /\p{L}{1,40}(?:[-_]\p{L}{1,40}){3}/u;

export const hasProse = (text: string): boolean => THREE_WORDS.test(text) || CJK_PHRASE.test(text);

/** Words count as words also if an id or a path joins them. */
export function givesOrder(text: string): boolean {
  const spaced = text.replace(/(?<=\p{L})[-_](?=\p{L})/gu, ' ').replaceAll('/', ': ');
  return findInstruction(spaced) !== undefined || [text, spaced].some((each) => screenText(each).length > 0);
}

const MAX_MARKER_LENGTH = 400;
/** A file's path, or an id, a hash or a date: a word with a digit in it. */
const PATH_OR_ID = /[\p{L}\p{N}_./@~-]{1,200}\.[a-z]{2,4}\b|\b[a-z]{0,40}\d[a-z\d]{0,80}/giu;
const FIELD_NAME = /^[a-z]{1,20}(?:[-_][a-z]{1,20}){0,3}[:=]/i;
const SECTION_MARK = /^(?:[a-z]{1,20}[-_:]){1,4}(?:start|begin|end)$/i;
/** A sentence has these, and a keyword does not. */
const SMALL_WORDS = /\b(?:the|an?|all|any|every|to|you|your|my|it|this|is|are)\b|[把将將请請をは]|[을를] /iu;

const isKeyword = (text: string): boolean =>
  text.trim().split(/[\s_-]+/).length <= 3 && !SMALL_WORDS.test(text) && !/[^\0-\u2e7f]{7}/.test(text);

/** Whether a comment holds only a name, ids, or the keywords by which OpenClaw finds an entry. */
export function isMarkerComment(comment: string): boolean {
  const text = comment.trim();
  if (text.length > MAX_MARKER_LENGTH) return false;
  const value = text.replace(FIELD_NAME, '').replace(PATH_OR_ID, '');
  const isLabel = /^(?:trigger|project):/.test(text)
    ? value.split(/[,;/，、]/).every(isKeyword)
    : SECTION_MARK.test(text) || !(hasProse(value.replace(/(?<=\S):(?=\S)/g, '=')) || JOINED_WORDS.test(value));
  return isLabel && !givesOrder(text);
}
