// Runs a game that is all in Go. The element with the id "status", or else a card over the page, says how that goes.

import { run } from './loader.js';
import { STOPPED, failureToStart, showNotices } from './surefoot/notice.js';

const show = showNotices();
try {
  await run((notice) => show(notice.progress === 1 ? { title: '' } : notice));
  show(STOPPED);
} catch (error) {
  show(failureToStart(error));
}
