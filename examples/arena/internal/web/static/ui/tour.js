// @ts-check
// Shows how long the visitor has tried each of the lab's suggestions, and what that cost.

import { setText } from './dom.js';
import { byId } from './elements.js';

/** @param {{ seconds: number, times: number, corrections: number, unlagged: boolean }[]} tries */
export function showTour(tries) {
  byId('tour').querySelectorAll('output').forEach((output, i) => {
    const { seconds, times, corrections, unlagged } = tries[i];
    if (seconds || times) {
      const amount = times ? `${times} raised` : `${seconds.toFixed(1)} s`;
      setText(output, `${amount} · ${corrections || 'no'} correction${corrections === 1 ? '' : 's'}`);
      output.className = corrections ? 'bad' : 'good';
    } else if (unlagged) {
      setText(output, 'add 200 ms first');
      output.className = 'doubtful';
    }
  });
}
