// @ts-check
// The buff bar: each modifier on the player's character, with its time left and who caused it.

import { COLOURS } from '../draw/effects.js';
import { css, element, setText } from './dom.js';

/** @typedef {{ name: keyof typeof COLOURS, source: string }} Buff */

const PLAIN = [0.8, 0.68, 0.52]; // for a modifier with no colour of its own

/** @param {Buff} buff */
function chipFor({ name, source }) {
  const chip = element('li', '', element('b', '', name), element('span', 'left'), element('bdi', '', source));
  chip.style.setProperty('--tint', css(COLOURS[name] ?? PLAIN));
  return chip;
}

export class BuffBar {
  #list;

  /** @param {HTMLElement} list */
  constructor(list) {
    this.#list = list;
  }

  /** @param {{ buffs?: Buff[] }} news */
  hear({ buffs }) {
    if (buffs) this.#list.replaceChildren(...buffs.map(chipFor));
  }

  /**
   * The timers are in the order of the last buffs heard.
   * @param {{ timers: { left: number, share: number }[] }} frame
   */
  draw({ timers }) {
    timers.forEach(({ left, share }, i) => {
      const chip = /** @type {HTMLElement} */ (this.#list.children[i]);
      chip.style.setProperty('--fill', share.toFixed(2));
      setText(chip.querySelector('.left'), left ? left.toFixed(1) : '');
    });
  }
}
