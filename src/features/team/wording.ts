/** How sessions and branches are named. The caller makes the line safe to print. */

/** A UUID goes by its first 13 characters, since in some the first 8 are a time that neighbours share. */
export const shortId = (session: string): string => /^[\da-f]{8}-[\da-f]{4}(?=-)/i.exec(session)?.[0] ?? session;

export const nameOf = ({ host, session }: { host: string; session: string }): string =>
  `${host} session ${shortId(session)}`;

export const onBranch = (branch: string | undefined): string => (branch ? `on branch ${branch}` : 'on a detached HEAD');
