// Shows how long the visitor has tried each of the lab's suggestions, and what that cost.

import { $, setText } from './dom.js';

export function showTour(tries) {
  $('tour').querySelectorAll('output').forEach((output, i) => {
    const { seconds, corrections } = tries[i];
    if (!seconds) return;
    setText(output, `${seconds.toFixed(1)} s · ${corrections || 'no'} correction${corrections === 1 ? '' : 's'}`);
    output.className = corrections ? 'bad' : 'good';
  });
}
