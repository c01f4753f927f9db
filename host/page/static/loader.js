// Runs a game that is all in Go, for a page with a loading screen of its own.

import { runGoPage } from './surefoot/program.js';

/**
 * Settles when the client ends, or cannot start. report hears the progress of loading, which ends
 * at 1, and then each status of the game's online.Link, if it has one.
 * @param {(notice: import('./surefoot/types.js').Notice) => void} report
 */
export function run(report = () => {}) {
  return runGoPage(new URL('.', import.meta.url), report);
}
