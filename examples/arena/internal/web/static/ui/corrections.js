// @ts-check
// The list of the last corrections.

import { distanceText, isFelt } from '../draw/scene.js';
import { element } from './dom.js';
import { byId } from './elements.js';

/** @typedef {{ metres: number, field: string, cause: string, values: string }} Correction */

const ROWS = 3;

/**
 * @param {string} size
 * @param {Correction} correction
 */
function row(size, { field, cause, values }) {
  const made = element('li', '', element('b', '', size), element('code', '', field), element('small', '', cause));
  made.title = values;
  return made;
}

/** Corrections too small to feel share one row, since they come in bursts that would push out the rest. */
export class CorrectionLog {
  /** @type {HTMLElement[]} */
  #felt = [];
  /** @type {HTMLElement[]} */
  #unfelt = [];
  #unfeltCount = 0;

  /** @param {Correction} correction */
  add(correction) {
    if (isFelt(correction)) {
      this.#felt = [row(distanceText(correction.metres), correction), ...this.#felt].slice(0, ROWS);
    } else {
      this.#unfelt = [row(`${++this.#unfeltCount} tiny`, correction)];
      this.#unfelt[0].className = 'unfelt';
    }
    byId('correction-log').replaceChildren(...this.#felt, ...this.#unfelt);
  }
}
