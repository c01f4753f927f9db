// Where a figure's hips, feet and hands go in each way of moving, in the body's own
// space: +X to its right and -Z ahead. `aim` is how much the hands hold the blaster.

import { add, clamp, mix, smooth, turn, wrap } from './vec.js';

export const SIDES = [-1, 1];
const ANKLE = 0.07;
const TAU = 2 * Math.PI;

const STEP_AFTER = 0.2; // radians that the body turns over a planted foot
const STEP_SECONDS = 0.19;

/** Footwork keeps a standing figure's feet planted as its body turns, and steps them round one at a time. */
export class Footwork {
  constructor(yaw) {
    this.feet = SIDES.map(() => ({ yaw, from: yaw, lift: 0 }));
    this.stepping = -1;
    this.last = -1;
    this.progress = 0;
    this.bodyYaw = yaw;
  }

  update(yaw, planted, dt) {
    const spin = wrap(yaw - this.bodyYaw) / (dt || 1);
    this.bodyYaw = yaw;
    const behind = this.feet.map((foot) => wrap(yaw - foot.yaw));
    if (this.stepping < 0 && planted) {
      const leading = spin > 0 ? 0 : 1;
      const next = Math.abs(behind[0] - behind[1]) < 0.05 && this.last < 0 ? leading : Number(Math.abs(behind[1]) > Math.abs(behind[0]));
      if (Math.abs(behind[next]) > (Math.abs(spin) > 0.1 ? STEP_AFTER : 0.1)) {
        this.stepping = this.last = next;
        this.progress = 0;
        this.feet[next].from = this.feet[next].yaw;
      } else if (Math.abs(spin) <= 0.1) {
        this.last = -1;
      }
    }
    this.feet.forEach((foot, i) => {
      if (i === this.stepping) {
        this.progress = Math.min(1, this.progress + dt / STEP_SECONDS);
        foot.yaw = foot.from + wrap(yaw + clamp(spin * 0.1, -0.4, 0.4) - foot.from) * smooth(this.progress);
        foot.lift = Math.sin(this.progress * Math.PI);
        if (this.progress === 1) this.stepping = -1;
      } else {
        const slack = planted ? 1 : 0;
        foot.yaw = yaw - clamp(behind[i], -slack, slack);
      }
    });
  }
}

/** Strides a second, so that a planted foot keeps nearly still on the floor. */
export const cadence = (speed) => 0.9 + speed * 0.19;

export function onFoot({ phase, speed, heading, crouch, sprint, landing, footwork, yaw, time }) {
  const moving = smooth(clamp(speed / 1.2, 0, 1)), running = clamp(speed / 8, 0, 1);
  const planted = mix(0.55, 0.27, running);
  const reach = Math.min((speed * planted) / cadence(speed) / 2, 0.52) * (1 - 0.3 * Math.abs(heading[0]));
  const footYaws = footwork.feet.map((foot) => wrap(foot.yaw - yaw) * (1 - moving));
  const feet = SIDES.map((side, i) => {
    const cycle = (phase + i / 2) % 1, swing = Math.max(0, (cycle - planted) / (1 - planted));
    const ahead = swing > 0 ? -Math.cos(swing * Math.PI) : 1 - (2 * cycle) / planted;
    const lift = Math.sin(swing ** 0.75 * Math.PI) * mix(0.1, 0.42, running) * (1 - 0.5 * crouch);
    const height = ANKLE + mix(footwork.feet[i].lift * 0.17, lift, moving);
    return add(turn([side * (mix(0.17, 0.12, moving) + 0.04 * crouch), height, 0], footYaws[i]), heading, ahead * reach);
  });
  const bob = -Math.cos((phase - planted / 2) * 2 * TAU) * 0.03 * moving + Math.sin(time * 2) * 0.005;
  const hips = mix(0.9 - 0.1 * running - 0.02 * moving, 0.46, crouch) + bob - landing * 0.22;
  const pump = Math.cos(phase * TAU);
  return {
    hips: [0, hips, 0.14 * crouch],
    lean: 0.04 + 0.55 * crouch + landing * 0.3 - heading[2] * (0.16 * running + 0.22 * sprint),
    feet,
    footYaws,
    toes: feet.map((foot) => (ANKLE - foot[1]) * 2.2),
    knees: [0, 0.2, -1],
    hands: SIDES.map((side) => [side * 0.27, hips + 0.24 + side * pump * 0.1, -0.25 - side * pump * 0.3]),
    aim: 1 - sprint,
  };
}

export function inAir({ velocity, heading, speed, crouch }) {
  const tuck = clamp(0.6 + velocity[1] * 0.1, 0.15, 1), split = clamp(speed / 6, 0.3, 1);
  return {
    hips: [0, mix(0.92, 0.55, crouch), 0],
    lean: 0.12 + 0.4 * crouch,
    feet: [add([-0.14, 0.08 + 0.42 * tuck * (1 - crouch), -0.08], heading, 0.25 * split), add([0.14, 0.1 + 0.2 * tuck, 0.1], heading, -0.35 * split)],
    footYaws: [0, 0],
    toes: [-0.3, -0.9],
    knees: [0, 0.3, -1],
    hands: SIDES.map((side) => [side * 0.55, 1.3, -0.1]),
    aim: 1,
  };
}

export function prone({ phase, speed }) {
  const crawl = Math.sin(phase * TAU) * clamp(speed, 0, 1);
  return {
    hips: [crawl * 0.04, 0.15, 0.2],
    lean: 1.3,
    feet: SIDES.map((side) => [side * 0.24, 0.13, 1.02 - Math.max(0, side * crawl) * 0.35]),
    footYaws: [0, 0],
    toes: [-2, -2],
    knees: [0, -0.05, -1],
    hands: SIDES.map((side) => [side * 0.24, 0.06, -0.66 + side * crawl * 0.18]),
    aim: 1 - Math.min(speed, 1) * 0.8,
  };
}

export function swimming({ time, speed }) {
  const flat = clamp(speed / 2, 0, 1), lean = mix(0.2, 1.25, flat), hips = [0, mix(0.9, 1.05, flat), 0.2 * flat];
  const stroke = time * 4.5;
  return {
    hips,
    lean,
    feet: SIDES.map((side) => {
      const leg = lean + side * Math.sin(time * 7) * 0.24;
      return add(hips, [side * 0.15, -Math.cos(leg) * 0.78, Math.sin(leg) * 0.78]);
    }),
    footYaws: [0, 0],
    toes: [-0.8 - lean, -0.8 - lean],
    knees: [0, -flat, flat - 1],
    hands: SIDES.map((side) => [side * (0.4 + 0.26 * Math.sin(stroke)), 1.22, -0.3 - 0.25 * flat - 0.28 * Math.cos(stroke)]),
    aim: 0,
  };
}

export function climbing({ position }) {
  const rung = (side) => side * Math.sin(position[1] * 4.5);
  return {
    hips: [0, 0.88, 0.06],
    lean: 0.06,
    feet: SIDES.map((side) => [side * 0.14, 0.3 + rung(side) * 0.2, -0.22]),
    footYaws: [0, 0],
    toes: [0, 0],
    knees: [0, 0.6, -1],
    hands: SIDES.map((side) => [side * 0.22, 1.55 - rung(side) * 0.22, -0.33]),
    aim: 0,
  };
}

export function sliding() {
  return {
    hips: [0, 0.22, 0.1],
    lean: -0.65,
    feet: [[-0.14, 0.1, -0.72], [0.2, 0.1, -0.3]],
    footYaws: [0, 0],
    toes: [0.9, 0],
    knees: [0, 1, -0.3],
    hands: SIDES.map((side) => [side * 0.4, 0.15, 0.4]),
    aim: 1,
  };
}

/** Mixes two poses, or any two values of one shape. */
export function blend(a, b, share) {
  if (typeof a === 'number') return mix(a, b, share);
  const mixed = Array.isArray(a) ? [] : {};
  for (const key of Object.keys(a)) mixed[key] = blend(a[key], b[key], share);
  return mixed;
}
