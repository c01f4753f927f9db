// @ts-check
// Touch controls: a stick under the left thumb, a drag to look, and buttons.

import { byId, dropFocus } from './ui/elements.js';
import { TAP_SLOP } from './ui/slider.js';

const STICK_RADIUS = 44; // pixels to full tilt
const SPRINT_RADIUS = 72;
const DEGREES_A_PIXEL = 0.3;

/**
 * What one finger does, from landing to lifting.
 * @typedef {object} Gesture
 * @property {(x: number, y: number, dx: number, dy: number) => void} [move]
 * @property {() => void} [tap] runs if the finger lifts, and not if it is cancelled
 * @property {() => void} [end]
 */

/** @param {boolean} shown */
function showTouchControls(shown) {
  document.body.classList.toggle('touch', shown);
}

showTouchControls(matchMedia('(pointer: coarse)').matches);
// A laptop may have both a touch screen and a mouse. The last one used wins.
addEventListener('pointerdown', ({ pointerType }) => showTouchControls(pointerType !== 'mouse'), { capture: true });

/** Each finger makes one gesture from landing to lifting, wherever it slides. */
export class TouchControls {
  #input;
  /**
   * Each finger's gesture and last position, by pointer id.
   * @type {Map<number, { gesture: Gesture, x: number, y: number }>}
   */
  #fingers = new Map();
  #steering = false;

  /** @param {import('./input.js').Input} input */
  constructor(input) {
    this.#input = input;
    addEventListener('pointerdown', (event) => this.#land(event));
    addEventListener('pointermove', (event) => this.#slide(event));
    addEventListener('pointerup', ({ pointerId }) => {
      this.#fingers.get(pointerId)?.gesture.tap?.();
      this.#lift(pointerId);
    });
    addEventListener('pointercancel', ({ pointerId }) => this.#lift(pointerId));
    addEventListener('blur', () => this.#liftAll());
    document.addEventListener('visibilitychange', () => this.#liftAll());
    // A long press would open a menu.
    byId('hud').addEventListener('contextmenu', (event) => event.preventDefault());
  }

  /** @param {PointerEvent} event */
  #land({ pointerType, pointerId, target, clientX: x, clientY: y }) {
    const gesture = pointerType !== 'mouse' && target instanceof Element && this.#gestureAt(target, x, y);
    if (!gesture) return;
    this.#fingers.set(pointerId, { gesture, x, y });
    dropFocus(); // puts the on-screen keyboard away
    document.body.classList.add('touched');
  }

  /** @param {PointerEvent} event */
  #slide({ pointerId, clientX: x, clientY: y }) {
    const finger = this.#fingers.get(pointerId);
    if (!finger) return;
    finger.gesture.move?.(x, y, x - finger.x, y - finger.y);
    Object.assign(finger, { x, y });
  }

  /** @param {number} pointerId */
  #lift(pointerId) {
    this.#fingers.get(pointerId)?.gesture.end?.();
    this.#fingers.delete(pointerId);
  }

  #liftAll() {
    for (const pointerId of this.#fingers.keys()) this.#lift(pointerId);
  }

  /**
   * @param {Element} target
   * @param {number} x
   * @param {number} y
   * @returns {Gesture | null}
   */
  #gestureAt(target, x, y) {
    // Buttons go by pointer events, since a browser makes no click while another finger is down.
    const button = target.closest('[data-action]');
    if (button instanceof HTMLElement) return button.closest('#lab') ? this.#tap(button, x, y) : this.#press(button);
    if (target !== byId('view')) return null;
    const view = target.getBoundingClientRect();
    if (x < view.left + view.width / 2 && !this.#steering) return this.#steer(x, y);
    return { move: this.#look };
  }

  /** @type {Gesture['move']} */
  #look = (x, y, dx, dy) => this.#input.turn(dx * DEGREES_A_PIXEL, -dy * DEGREES_A_PIXEL);

  /**
   * @param {HTMLElement} button
   * @returns {Gesture}
   */
  #press(button) {
    const { action } = button.dataset;
    const source = `Touch-${action}`;
    if ('latches' in button.dataset) {
      this.#input.set(source, action, !this.#input.holds(source));
      return {};
    }
    this.#input.set(source, action, true);
    return {
      move: button.closest('#pad') ? this.#look : undefined, // one thumb can fire and aim
      end: () => this.#input.set(source, action, false),
    };
  }

  /**
   * The lab scrolls, so its buttons wait for a finger that lifts where it landed.
   * @param {HTMLElement} button
   * @param {number} landedX
   * @param {number} landedY
   * @returns {Gesture}
   */
  #tap({ dataset: { action } }, landedX, landedY) {
    let strayed = false;
    return {
      move: (x, y) => (strayed ||= Math.hypot(x - landedX, y - landedY) > TAP_SLOP),
      tap: () => strayed || [true, false].forEach((down) => this.#input.set(`Touch-${action}`, action, down)),
    };
  }

  /**
   * The stick's centre is wherever the thumb lands.
   * @param {number} centreX
   * @param {number} centreY
   * @returns {Gesture}
   */
  #steer(centreX, centreY) {
    const stick = byId('stick');
    const rest = stick.getBoundingClientRect();
    stick.style.translate = `${centreX - rest.left - rest.width / 2}px ${centreY - rest.top - rest.height / 2}px`;
    this.#steering = true;

    /** @type {(x: number, y: number) => void} */
    const move = (x, y) => {
      const reach = Math.hypot(x - centreX, y - centreY);
      const right = (x - centreX) / Math.max(reach, STICK_RADIUS);
      const down = (y - centreY) / Math.max(reach, STICK_RADIUS);
      this.#input.tilt(right, down);
      this.#input.set('Touch-sprint', 'sprint', reach > SPRINT_RADIUS);
      byId('knob').style.translate = `${right * STICK_RADIUS}px ${down * STICK_RADIUS}px`;
    };
    const end = () => {
      move(centreX, centreY);
      stick.style.translate = '';
      this.#steering = false;
    };
    return { move, end };
  }
}
