import type { Notice, Status } from './types.js';
/**
 * Returns a function that shows a notice, and hides it for one with no title. It fills the
 * element that it is given, or the one with the id "status", or else a card of its own over the page.
 */
export declare function showNotices(within?: HTMLElement | null): (notice: Notice) => void;
/** Returns the notice for a status, and logs its cause. */
export declare function noticeFor({ state, title, detail, cause }: Omit<Status, 'transport'>): Notice;
export declare const STOPPED: Notice;
/** Returns the notice for an error that kept the game from starting. */
export declare function failureToStart(error: unknown): Notice;
