// Turns keys, the mouse and touch.ts into the input of the Go plugins.

import type { Game } from '@surefoot-go/client';
import { MathUtils, Vector2 } from 'three';
import type { Types } from './game';

const DEGREES_A_PIXEL = 0.12;
const DEGREES_A_SECOND = 150;
const START_PITCH = -20;
const ORIGIN = new Vector2();

export class Controls {
  /** The view, in degrees. Positive is left, and up. */
  yaw = 0;
  pitch = START_PITCH;
  /** What fingers hold. The stick is (right, back), as on the screen. */
  readonly touch = { stick: new Vector2(), sprint: false, jump: false };

  /** By place on the keyboard, so that WASD is ZQSD on a French one. */
  readonly #keys = new Set<string>();
  readonly #stick = new Vector2();
  #jumped = false;

  constructor(canvas: HTMLCanvasElement) {
    addEventListener('keydown', (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.code === 'Space' && !event.repeat) this.jump();
      this.#keys.add(event.code);
    });
    addEventListener('keyup', ({ code }) => this.#keys.delete(code));
    addEventListener('blur', () => this.#keys.clear());

    canvas.addEventListener('click', () => {
      // A browser refuses the lock just after Esc. The next click works.
      if (!document.body.classList.contains('touch')) canvas.requestPointerLock()?.catch(() => {});
    });
    document.addEventListener('pointerlockchange', () => document.body.classList.toggle('playing', document.pointerLockElement === canvas));
    addEventListener('mousemove', ({ movementX, movementY }) => {
      if (document.pointerLockElement === canvas) this.turn(movementX * DEGREES_A_PIXEL, movementY * DEGREES_A_PIXEL);
    });
  }

  /** Turns the view by so many degrees. */
  turn(right: number, down: number): void {
    this.yaw = (this.yaw - right) % 360;
    this.pitch = MathUtils.clamp(this.pitch - down, -70, 45);
  }

  face(yaw: number): void {
    this.yaw = yaw;
    this.pitch = START_PITCH;
  }

  jump(): void {
    this.#jumped = true;
  }

  write(game: Game<Types>): void {
    const turn = DEGREES_A_SECOND * game.dt;
    this.turn(this.#axis('ArrowRight', 'ArrowLeft') * turn, this.#axis('ArrowDown', 'ArrowUp') * turn / 2);

    // The motor takes the stick in the world's x and z.
    const stick = this.#stick.set(this.#axis('KeyD', 'KeyA'), this.#axis('KeyS', 'KeyW')).add(this.touch.stick);
    stick.clampLength(0, 1).rotateAround(ORIGIN, -MathUtils.degToRad(this.yaw));

    const input = game.input['components.Input'];
    input.stick.x = stick.x;
    input.stick.y = stick.y;
    input.yaw = this.yaw;
    input.pitch = this.pitch;
    input.jumpHeld = this.#keys.has('Space') || this.touch.jump;
    if (this.#jumped) input.jump = true; // the move that takes a press clears it
    this.#jumped = false;
    game.input['sprint.Input'].level = this.#keys.has('ShiftLeft') || this.#keys.has('ShiftRight') || this.touch.sprint ? 1 : 0;
  }

  #axis(plus: string, minus: string): number {
    return Number(this.#keys.has(plus)) - Number(this.#keys.has(minus));
  }
}
