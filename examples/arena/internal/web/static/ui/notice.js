// The card that says why there is no game to see.

import { $ } from './dom.js';

let standing = {}, interruption = null;

/** Shows a notice, or hides it if there is no title. progress is from 0 to 1, and link is { text, href }. */
export function notify(notice) {
  standing = notice;
  show();
}

/** Shows a notice in place of any that can pass by itself, until it is called with null. */
export function interrupt(notice) {
  interruption = notice;
  show();
}

function show() {
  const { title, detail = '', progress, reload = false, link } = standing.reload ? standing : interruption ?? standing;
  $('notice').hidden = !title;
  $('notice-title').textContent = title ?? '';
  $('notice-detail').textContent = detail;
  $('notice-progress').hidden = progress === undefined;
  $('notice-progress').ariaLabel = title ?? '';
  $('notice-progress').value = progress ?? 0;
  $('notice-reload').hidden = !reload;
  $('notice-link').hidden = !link;
  if (link) Object.assign($('notice-link'), link);
  if (reload) document.exitPointerLock?.();
}

$('notice-reload').addEventListener('click', () => location.reload());
