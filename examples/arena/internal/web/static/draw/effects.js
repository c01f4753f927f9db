// What lasts a moment (shots, sparks, correction marks), and what shows an effect on a figure.

import { UP, add, axes, axesAlong, between, length, sub, times, turn, unit } from './vec.js';

export const COLOURS = {
  snare: [0.74, 0.42, 1],
  root: [0.3, 0.85, 0.35],
  stun: [1, 0.85, 0.2],
  knockback: [1, 0.45, 0.2],
  fear: [1, 0.5, 0.8],
  boost: [0.15, 0.88, 1],
  correction: [1, 0.22, 0.36],
  ghost: [0.2, 0.8, 1],
};
export const PIN_HEIGHT = 2.3; // its label clears the head and the crosshair
const WHITE = [1, 1, 1];
const TAU = 2 * Math.PI;
const MOST = 400;
const DASHING = 9.5; // m/s

const scatter = () => Math.random() * 2 - 1;
const around = (centre, radius, angle, height = 0) => add(centre, turn([radius, height, 0], angle));

export class Effects {
  constructor() {
    this.live = [];
  }

  /** Calls draw(shapes, share of its life that has passed) in each frame for so many seconds. */
  add(seconds, draw) {
    if (this.live.push({ seconds, age: 0, draw }) > MOST) this.live.shift();
  }

  age(dt) {
    this.live = this.live.filter((effect) => (effect.age += dt) < effect.seconds);
  }

  draw(glows) {
    for (const { draw, age, seconds } of this.live) draw(glows, age / seconds);
  }

  sparks(at, colour, count, reach, size = 0.05) {
    const ways = Array.from({ length: count }, () => times([scatter(), Math.random() * 1.2, scatter()], reach));
    this.add(0.5, (shapes, t) => {
      for (const way of ways) shapes.ball(add(add(at, way, Math.sqrt(t)), UP, -t * t * reach * 0.6), size * (1.05 - t), [...colour, 1]);
    });
  }

  ripple(at, colour, radius, opacity, frame) {
    this.add(0.55, (shapes, t) => shapes.ring(at, radius * (0.25 + 0.75 * Math.sqrt(t)), [...colour, opacity * (1 - t)], frame));
  }

  shot(from, to, colour) {
    this.add(0.35, (shapes, t) => {
      const tail = between(from, to, t * t);
      shapes.tube(tail, to, 0.022 * (1.1 - t), [...WHITE, 1 - t]);
      shapes.tube(tail, to, 0.05 + 0.04 * t, [...colour, 0.75 * (1 - t)]);
      if (t < 0.3) shapes.ball(from, 0.16 - t * 0.3, [...colour, 0.9]);
    });
    this.ripple(to, colour, 0.5, 0.8, axesAlong(unit(sub(to, from))));
    this.sparks(to, colour, 6, 0.6);
  }

  burst(at, colour) {
    this.add(0.3, (shapes, t) => shapes.ball(at, 0.2 + 0.4 * t, [...colour, 0.6 * (1 - t)]));
    this.sparks(at, colour, 14, 1, 0.05);
  }

  /** Marks where the owner thought it was, and the band that pulled it back. */
  correction(from, to, colour, seconds) {
    const [was, is] = [from, to].map((p) => add(p, UP, 0.04));
    this.add(seconds, (shapes, t) => {
      const paint = [...colour, Math.min(1, 4 * (1 - t))];
      shapes.ring(was, 0.3, paint);
      shapes.tube(was, add(was, UP, PIN_HEIGHT), 0.012, paint);
      shapes.tube(was, is, 0.045, paint);
      shapes.ball(is, 0.09, paint);
    });
  }

  /** Leaves dust, splashes and streaks behind a figure, a few times a stride. */
  trail(state, figure) {
    const { position } = state;
    if (state.swimming) this.ripple([position[0], state.waterLine, position[2]], WHITE, 1, 0.22);
    else if (state.muddy && figure.speed > 0.5) this.sparks(position, [0.34, 0.22, 0.13], 4, 0.5, 0.07);
    else if (state.sprinting && !state.airborne) {
      this.add(0.45, (shapes, t) => shapes.ball(add(position, UP, 0.08 + 0.25 * t), 0.08 + 0.16 * t, [...WHITE, 0.3 * (1 - t)]));
    }
    if (figure.speed > (state.boosted ? 1 : DASHING)) {
      for (let i = 0; i < 3; i++) {
        const from = add(position, [scatter() * 0.35, state.height * (0.5 + scatter() * 0.35), scatter() * 0.35]);
        const to = add(from, state.velocity, -0.1);
        this.add(0.3, (shapes, t) => shapes.tube(from, to, 0.016, [...COLOURS.boost, 1 - t]));
      }
    }
  }
}

/** Draws the effects that are on a figure now. */
export function drawStatus({ solids, glows }, state, figure, time) {
  const { position } = state;
  if (state.snared) {
    for (let i = 0; i < 3; i++) {
      solids.ring(add(position, UP, 0.16 + i * 0.24), 0.47 - i * 0.04, [...COLOURS.snare, 0.7], axes(time * 4 + i * 2.1, 0.22));
    }
  }
  if (state.rooted && !state.stunned) {
    solids.ring(add(position, UP, 0.02), 0.62, [...COLOURS.root, 0.5]);
    for (let i = 0; i < 7; i++) {
      const vine = [[0.6, 0], [0.5, 0.3], [0.33, 0.55], [0.2, 0.75]].map(([radius, y], j) => around(position, radius, (i / 7) * TAU + j * 0.35, y));
      for (let j = 0; j < 3; j++) solids.limb(vine[j], vine[j + 1], 0.055 - j * 0.015, [...times(COLOURS.root, 0.75), 0.2]);
    }
  }
  if (state.stunned) {
    glows.ring(add(figure.head, UP, 0.24), 0.3, [...COLOURS.stun, 0.6]);
    for (let i = 0; i < 4; i++) {
      solids.put('block', around(figure.head, 0.3, time * 5 + (i / 4) * TAU, 0.24), axes(time * 7, 0.8), [0.05, 0.05, 0.05], [...COLOURS.stun, 1]);
    }
  }
  if (state.feared) { // an exclamation mark that trembles
    const dot = add(figure.head, [0.02 * Math.sin(time * 40), 0.3, 0]);
    solids.put('block', dot, axes(0, 0), [0.035, 0.035, 0.035], [...COLOURS.fear, 1]);
    solids.limb(add(dot, UP, 0.12), add(dot, UP, 0.34), 0.035, [...COLOURS.fear, 1]);
  }
  if (state.boosted) {
    for (const offset of [0, 0.5]) {
      const t = (time * 1.6 + offset) % 1;
      glows.ring(add(position, UP, t * state.height * 0.7), 0.5 - 0.1 * t, [...COLOURS.boost, 1 - t]);
    }
  }
}

export function drawPickup({ solids, glows }, { position, ready }, time) {
  solids.ring(add(position, UP, 0.02), 0.6, ready ? [...COLOURS.boost, 0.8] : [0.45, 0.5, 0.56]);
  if (!ready) return;
  const centre = add(position, UP, 0.72 + Math.sin(time * 2.5) * 0.06);
  for (const y of [0, 0.2]) {
    for (const side of [-1, 1]) solids.limb(around(centre, side * 0.2, time * 2, y - 0.18), add(centre, UP, y + 0.04), 0.05, [...COLOURS.boost, 0.7]);
  }
  glows.ball(centre, 0.42, [...COLOURS.boost, 0.16]);
}

/** Ties the server's ghost to the character that it trails. */
export function drawTether(glows, ghost, own) {
  const apart = length(sub(own, ghost));
  if (apart > 8) return;
  for (let d = 0.4; d < apart - 0.3; d += 0.25) glows.ball(add(between(ghost, own, d / apart), UP, 0.04), 0.03, [...COLOURS.ghost, 0.9]);
}
