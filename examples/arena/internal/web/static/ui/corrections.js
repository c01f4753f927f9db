// The list of the last corrections.

import { distanceText, isFelt } from '../draw/scene.js';
import { $, element } from './dom.js';

const ROWS = 3;

function row(size, { field, cause, values }) {
  const made = element('li', '', element('b', '', size), element('code', '', field), element('small', '', cause));
  made.title = values;
  return made;
}

/** Those too small to feel share one row, since they come in bursts that would push out the rest. */
export class CorrectionLog {
  #felt = [];
  #unfelt = [];
  #unfeltCount = 0;

  add(correction) {
    if (isFelt(correction)) {
      this.#felt = [row(distanceText(correction.metres), correction), ...this.#felt].slice(0, ROWS);
    } else {
      this.#unfelt = [row(`${++this.#unfeltCount} tiny`, correction)];
      this.#unfelt[0].className = 'unfelt';
    }
    $('correction-log').replaceChildren(...this.#felt, ...this.#unfelt);
  }
}
