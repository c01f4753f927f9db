// @ts-check
// Joins under the player's name, and lets the player change it.

import { asked, renameInAddress } from '../address.js';
import { remembered } from './dom.js';
import { byId, dropFocus } from './elements.js';

const TOAST_MS = 6000;

/** @param {string} text */
const sentence = (text) => text && `${text[0].toUpperCase()}${text.slice(1)}.`;

/**
 * Shows a line over the game, since the panel may be shut.
 * @param {string} text
 */
function toast(text) {
  byId('toast').textContent = text;
  byId('toast').animate({ opacity: [1, 1, 0], offset: [0, 0.9, 1] }, TOAST_MS);
}

export class NameForm {
  #client;
  #field = /** @type {HTMLInputElement} */ (byId('name'));
  /** The name that the player joined under, and the name that the server gave it. */
  #wanted = '';
  #given = '';
  /** Why the name that the page started with was not used. */
  #refusal = '';

  /** @param {{ join(name: string): string }} client */
  constructor(client) {
    this.#client = client;
    this.#field.value = asked('name') ?? remembered.get('name') ?? '';
    byId('rename').addEventListener('submit', (event) => {
      event.preventDefault();
      this.#rename();
    });
  }

  /** Joins as a guest if the name is refused. */
  join() {
    this.#refusal = this.#joinAs(this.#field.value);
    byId('name-refusal').textContent = this.#refusal;
    if (this.#refusal) this.#joinAs('');
  }

  /** @param {{ roster?: { own: boolean, name: string, score: number }[], lostScore?: number }} news */
  hear({ roster, lostScore }) {
    const own = roster?.find((player) => player.own);
    if (!own) return;
    byId('name-cost').textContent = own.score ? `Rejoining drops your score of ${own.score}.` : '';
    const lines = [own.name === this.#given ? '' : this.#aboutName(own.name)];
    if (lostScore) {
      lines.push(`${this.#given ? 'The server no longer had your character' : 'You rejoined as a new player'}, so your score of ${lostScore} is gone.`);
    }
    this.#given = own.name;
    if (lines.some(Boolean)) toast(lines.join(' ').trim());
  }

  /** @param {string} given */
  #aboutName(given) {
    if (this.#refusal) return `${this.#refusal} You are ${given}.`;
    return this.#wanted && given !== this.#wanted ? `That name is taken, so you are ${given}.` : '';
  }

  #rename() {
    const refusal = this.#joinAs(this.#field.value);
    byId('name-refusal').textContent = refusal;
    if (refusal) {
      byId('name-refusal').scrollIntoView({ block: 'nearest' });
      return;
    }
    this.#refusal = '';
    remembered.set('name', this.#wanted);
    renameInAddress(this.#wanted);
    dropFocus();
  }

  /**
   * Returns why the name is refused, or '' on success.
   * @param {string} name
   */
  #joinAs(name) {
    const refusal = sentence(this.#client.join(name));
    if (!refusal) {
      this.#wanted = name.trim();
      this.#given = '';
    }
    return refusal;
  }
}
