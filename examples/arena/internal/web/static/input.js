// Gathers raw input from keys, mouse, gamepad and touch.js. What a button does is the Go client's business.

import { claimKey } from './focus.js';

// Keys go by their place on the keyboard, so WASD is ZQSD on a French one.
const KEYS = {
  KeyW: 'forward', KeyS: 'back', KeyA: 'left', KeyD: 'right',
  ArrowLeft: 'lookLeft', ArrowRight: 'lookRight', ArrowUp: 'lookUp', ArrowDown: 'lookDown',
  Space: 'jump', ShiftLeft: 'sprint', ShiftRight: 'sprint', KeyC: 'crouch', KeyZ: 'prone', KeyX: 'walk', KeyV: 'dash',
  KeyF: 'fire', Mouse0: 'fire', Mouse2: 'aim', KeyR: 'nextWeapon', KeyK: 'switchKind', KeyG: 'raiseWall',
  Digit1: 'weapon1', Digit2: 'weapon2', Digit3: 'weapon3', Digit4: 'weapon4', Digit5: 'weapon5',
  KeyQ: 'snareMe', KeyE: 'nextDelivery', KeyT: 'stallLink', KeyL: 'toggleLab',
};
// By index in the standard gamepad layout.
const PAD = { 0: 'jump', 1: 'crouch', 2: 'prone', 3: 'snareMe', 4: 'dash', 5: 'nextWeapon', 6: 'aim', 7: 'fire', 10: 'sprint', 12: 'nextDelivery', 13: 'switchKind', 14: 'raiseWall' };
const DEAD_ZONE = 0.16;
const DEGREES_A_PIXEL = 0.12;
const DEGREES_A_SECOND = 170;

function stick(x = 0, y = 0) {
  const reach = Math.hypot(x, y), scale = reach > DEAD_ZONE ? (Math.min(reach, 1) - DEAD_ZONE) / (1 - DEAD_ZONE) / reach : 0;
  return [x * scale, -y * scale];
}

export class Input {
  /** buttons are the client's, in the order of their bits. commands are the page's own. */
  constructor(canvas, buttons, commands) {
    this.buttons = buttons;
    this.commands = commands;
    this.down = new Map();
    this.pressed = new Set();
    this.look = [0, 0];
    this.thumb = [0, 0];
    const locked = () => document.pointerLockElement === canvas;

    addEventListener('keydown', (event) => {
      if (event.metaKey) this.release(); // macOS reports no key that comes up meanwhile
      if (!(event.code in KEYS) || event.ctrlKey || event.metaKey || event.altKey || !claimKey(event)) return;
      event.preventDefault();
      this.set(event.code, KEYS[event.code], true);
    });
    addEventListener('keyup', ({ code }) => this.set(code, KEYS[code], false));
    addEventListener('mousedown', ({ button }) => locked() && this.set(`Mouse${button}`, KEYS[`Mouse${button}`], true));
    addEventListener('mouseup', ({ button }) => this.set(`Mouse${button}`, KEYS[`Mouse${button}`], false));
    addEventListener('mousemove', ({ movementX, movementY }) => {
      if (locked()) this.turn(movementX * DEGREES_A_PIXEL, -movementY * DEGREES_A_PIXEL);
    });
    // A browser refuses the lock just after Esc. The prompt stays, and the next click works.
    canvas.addEventListener('click', () => {
      if (!locked() && !document.body.classList.contains('touch')) canvas.requestPointerLock?.()?.catch(() => {});
    });
    canvas.addEventListener('contextmenu', (event) => event.preventDefault());
    addEventListener('blur', () => this.release());
    document.addEventListener('visibilitychange', () => this.release());
    document.addEventListener('pointerlockchange', () => {
      document.body.classList.toggle('playing', locked());
      if (locked()) document.activeElement.blur();
      else this.release();
    });
    labelKeys();
  }

  set(source, action, down) {
    if (!action || down === this.down.has(source)) return;
    if (down) {
      this.down.set(source, action);
      this.pressed.add(action);
      this.commands[action]?.();
    } else {
      this.down.delete(source);
    }
    for (const cap of document.querySelectorAll(`[data-code="${source}"], #pad [data-action="${action}"]`)) cap.classList.toggle('down', down);
  }

  holds(source) {
    return this.down.has(source);
  }

  /** Turns the view by so many degrees. */
  turn(right, up) {
    this.look[0] += right;
    this.look[1] += up;
  }

  /** Holds the touch stick, whose axes are a gamepad's. */
  tilt(right, down) {
    this.thumb = stick(right, down);
  }

  release() {
    for (const [source, action] of this.down) this.set(source, action, false);
    this.pressed.clear();
  }

  /** Returns the input since the last call: the stick, the turn in degrees, and the held and pressed bits. */
  take(dt) {
    const pad = document.hasFocus() ? navigator.getGamepads?.().find((found) => found?.mapping === 'standard') : null;
    for (const [index, action] of Object.entries(PAD)) this.set(`Pad${index}`, action, !!pad?.buttons[index]?.pressed);
    const held = new Set(this.down.values()), axis = (plus, minus) => held.has(plus) - held.has(minus);
    const bits = (actions) => this.buttons.reduce((sum, name, bit) => sum | (actions.has(name) << bit), 0);
    const move = stick(pad?.axes[0], pad?.axes[1]), turn = stick(pad?.axes[2], pad?.axes[3]).map((x) => x * Math.abs(x));
    const input = [
      move[0] + this.thumb[0] + axis('right', 'left'),
      move[1] + this.thumb[1] + axis('forward', 'back'),
      this.look[0] + (turn[0] + axis('lookRight', 'lookLeft') * 0.8) * DEGREES_A_SECOND * dt,
      this.look[1] + (turn[1] + axis('lookUp', 'lookDown') * 0.6) * DEGREES_A_SECOND * 0.6 * dt,
      bits(held),
      bits(this.pressed),
    ];
    this.look = [0, 0];
    this.pressed.clear();
    return input;
  }
}

/** Shows letters as the player's keyboard has them, where the browser says. */
async function labelKeys() {
  const layout = await navigator.keyboard?.getLayoutMap().catch(() => null);
  for (const cap of document.querySelectorAll('kbd[data-code^="Key"]')) {
    cap.textContent = layout?.get(cap.dataset.code)?.toUpperCase() ?? cap.textContent;
  }
}
