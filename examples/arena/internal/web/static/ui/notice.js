// The card that says why there is no game to see.

import { $ } from './dom.js';

/** Shows a notice, or hides it if there is no title. progress is from 0 to 1. */
export function notify({ title, detail = '', progress, reload = false } = {}) {
  $('notice').hidden = !title;
  $('notice-title').textContent = title ?? '';
  $('notice-detail').textContent = detail;
  $('notice-progress').hidden = progress === undefined;
  $('notice-progress').value = progress ?? 0;
  $('notice-reload').hidden = !reload;
  if (reload) document.exitPointerLock?.();
}

$('notice-reload').addEventListener('click', () => location.reload());
