// Touch controls: a stick wherever the left thumb lands, a drag to look, and a jump button.

import type { Controls } from './controls';

/** These are in pixels from where the thumb landed. */
const FULL_TILT = 44, SPRINT_FROM = 72;
const DEGREES_A_PIXEL = 0.3;

/** What one finger does, from landing to lifting. */
interface Gesture {
  move?(x: number, y: number): void;
  end?(): void;
}

export function listenToTouch(canvas: HTMLCanvasElement, controls: Controls): void {
  const ring = document.getElementById('stick')!, knob = document.getElementById('knob')!, button = document.getElementById('jump')!;
  const gestures = new Map<number, Gesture>();
  const { touch } = controls;
  let isSteering = false;

  function steer(centreX: number, centreY: number): Gesture {
    const rest = ring.getBoundingClientRect();
    ring.style.translate = `${centreX - rest.left - rest.width / 2}px ${centreY - rest.top - rest.height / 2}px`;
    isSteering = true;
    const move = (x: number, y: number) => {
      touch.sprint = touch.stick.set(x - centreX, y - centreY).length() > SPRINT_FROM;
      touch.stick.divideScalar(FULL_TILT).clampLength(0, 1);
      knob.style.translate = `${touch.stick.x * FULL_TILT}px ${touch.stick.y * FULL_TILT}px`;
      knob.classList.toggle('sprinting', touch.sprint);
    };
    const end = () => {
      move(centreX, centreY);
      ring.style.translate = '';
      isSteering = false;
    };
    return { move, end };
  }

  function look(lastX: number, lastY: number): Gesture {
    return {
      move(x, y) {
        controls.turn((x - lastX) * DEGREES_A_PIXEL, (y - lastY) * DEGREES_A_PIXEL);
        [lastX, lastY] = [x, y];
      },
    };
  }

  /** The same thumb can hold a glide and look. */
  function jump(x: number, y: number): Gesture {
    controls.jump();
    touch.jump = true;
    return { ...look(x, y), end: () => (touch.jump = false) };
  }

  function lift({ pointerId }: PointerEvent): void {
    gestures.get(pointerId)?.end?.();
    gestures.delete(pointerId);
  }

  document.body.classList.toggle('touch', matchMedia('(pointer: coarse)').matches);
  addEventListener('pointerdown', ({ pointerType, pointerId, target, clientX: x, clientY: y }) => {
    // A laptop may have both a touch screen and a mouse. The last one used wins.
    const isTouch = document.body.classList.toggle('touch', pointerType !== 'mouse');
    if (!isTouch || (target !== canvas && target !== button)) return;
    document.body.classList.add('playing');
    if (target === button) gestures.set(pointerId, jump(x, y));
    else gestures.set(pointerId, x < innerWidth / 2 && !isSteering ? steer(x, y) : look(x, y));
  });
  addEventListener('pointermove', ({ pointerId, clientX, clientY }) => gestures.get(pointerId)?.move?.(clientX, clientY));
  addEventListener('pointerup', lift);
  addEventListener('pointercancel', lift);
  // A long press would open a menu.
  for (const part of [canvas, button]) part.addEventListener('contextmenu', (event) => event.preventDefault());
}
