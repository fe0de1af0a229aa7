import { shell, type Session, type WebContents } from 'electron';

export const SCHEME = 'app';
const HOST = 'steward';
export const ORIGIN = `${SCHEME}://${HOST}`;

const parseUrl = (url: string): URL | undefined => (URL.canParse(url) ? new URL(url) : undefined);

export const isAppUrl = (url: string): boolean =>
  parseUrl(url)?.protocol === `${SCHEME}:` && parseUrl(url)?.host === HOST;

/** Electron grants every permission by default. These two are needed for the Copy buttons and for alerts. */
export function denyPermissions(session: Session): void {
  const isAllowed = (permission: string): boolean =>
    ['clipboard-sanitized-write', 'notifications'].includes(permission);
  session.setPermissionRequestHandler((_contents, permission, answer) => answer(isAllowed(permission)));
  session.setPermissionCheckHandler((_contents, permission) => isAllowed(permission));
}

/** The spellchecker would download dictionaries from Google. It belongs to the session, not to the window. */
export function stopSpellchecker(session: Session): void {
  session.setSpellCheckerEnabled(false);
  session.setSpellCheckerLanguages([]);
}

/** The window shows only the app. Web links open in the user's browser, and other links are ignored. */
export function restrictNavigation(contents: WebContents): void {
  contents.on('will-navigate', (event) => {
    if (!isAppUrl(event.url)) event.preventDefault();
  });
  contents.setWindowOpenHandler(({ url }) => {
    const link = parseUrl(url);
    if (link?.protocol === 'https:' || link?.protocol === 'http:') void shell.openExternal(link.href);
    return { action: 'deny' };
  });
}
