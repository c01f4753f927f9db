// A jointed figure. It animates what the client reports, and decides nothing.

import { Footwork, SIDES, blend, cadence, climbing, inAir, onFoot, prone, sliding, swimming } from './poses.js';
import { RADIAN, add, axes, between, clamp, cross, dot, ease, length, mix, place, sub, times, turn, unit, wrap } from './vec.js';

const LEG = 0.43, ARM = 0.29; // the length of each of a limb's two bones
const POSES = { airborne: inAir, prone, swimming, climbing, sliding };
const SUIT = [0.2, 0.22, 0.3], SHELL = [0.93, 0.94, 0.96], VISOR = [0.07, 0.09, 0.15];
// A heavy is thicker all over, and wears dark armour.
const HEAVY_BULK = 1.55, ARMOUR = [0.36, 0.38, 0.45];

/** Returns the middle joint and the end of a two-bone limb that reaches for a target and bends towards `bend`. */
function reachFor(root, target, bone, bend) {
  const span = sub(target, root), along = unit(span), half = Math.min(length(span) / 2, bone * 0.999);
  const out = unit(add(bend, along, -dot(bend, along)));
  return [add(add(root, along, half), out, Math.sqrt(bone * bone - half * half)), add(root, along, half * 2)];
}

export class Figure {
  constructor(state) {
    this.footwork = new Footwork(state.yaw * RADIAN);
    this.phase = this.speed = this.crouch = this.sprint = this.landing = this.recoil = this.daze = this.rise = 0;
    this.heading = [0, 0, -1];
    this.velocity = state.velocity;
    this.position = this.muzzle = this.head = state.position;
    this.weights = Object.fromEntries(Object.keys(POSES).map((name) => [name, state[name]]));
  }

  update(state, time, dt) {
    const travel = [state.velocity[0], 0, state.velocity[2]];
    const standing = !Object.keys(POSES).some((name) => state[name]);
    this.time = time;
    this.heavy = state.heavy;
    this.bulk = state.heavy ? HEAVY_BULK : 1;
    this.yaw = state.yaw * RADIAN;
    this.speed = ease(this.speed, length(travel), 14, dt);
    if (length(travel) > 0.1) this.heading = between(turn(unit(travel), -this.yaw), this.heading, Math.exp(-14 * dt));
    this.phase = (this.phase + cadence(this.speed) * dt) % 1;
    this.crouch = ease(this.crouch, state.crouching, 14, dt);
    this.sprint = ease(this.sprint, state.sprinting && this.recoil < 0.02 ? 1 : 0, 10, dt);
    this.daze = ease(this.daze, state.stunned, 10, dt);
    this.recoil = ease(this.recoil, 0, 9, dt);
    this.landing = ease(this.landing, 0, 9, dt);
    if (standing && this.wasAirborne) this.landing = clamp(-this.velocity[1] / 7, this.landing, 1);
    this.wasAirborne = state.airborne;
    this.velocity = state.velocity;
    for (const name in POSES) this.weights[name] = ease(this.weights[name], state[name], 11, dt);
    this.footwork.update(this.yaw, standing && this.speed < 0.6, dt);

    // The capsule takes a stair in one move, and the body follows it.
    const step = state.position[1] - this.position[1];
    this.rise = ease(standing && Math.abs(step) < 0.5 ? clamp(this.rise - step, -0.3, 0.1) : this.rise, 0, 22, dt);
    this.position = state.position;
    this.joints = this.solve(state);
  }

  solve(state) {
    let pose = onFoot(this);
    for (const name in POSES) {
      if (this.weights[name] > 0.01) pose = blend(pose, POSES[name](this), this.weights[name]);
    }
    const { yaw, daze, weights } = this;
    const world = (p) => add(this.position, turn(p, yaw));
    const twist = wrap(state.viewYaw * RADIAN - yaw) * (1 - daze), pitch = mix(state.viewPitch * RADIAN, -0.6, daze);
    const upright = (1 - weights.prone) * (1 - weights.swimming) * (1 - weights.climbing);
    const chestYaw = yaw + clamp(twist * 0.85, -1.75, 1.75) * upright + Math.sin(this.time * 5) * 0.25 * daze;

    const hips = add(world(pose.hips), [0, this.rise, 0]);
    const pelvis = axes(yaw + (pose.footYaws[0] + pose.footYaws[1]) / 3, -pose.lean * (1 - 0.6 * upright));
    const chest = axes(chestYaw, -pose.lean + (pitch * 0.25 + this.recoil * 0.12) * upright);
    const lookYaw = chestYaw + clamp(wrap(yaw + twist - chestYaw), -1.2, 1.2);
    const look = axes(lookYaw, clamp(pitch, -0.9, 0.9) * 0.8), aim = axes(lookYaw, pitch + this.recoil * 0.3);
    const waist = add(hips, pelvis[1], 0.13), neck = add(waist, chest[1], 0.42);
    const grip = place(neck, aim, [0.17, mix(-0.2, -0.1, weights.prone), -0.3 + this.recoil * 0.08]);
    const holding = pose.aim * (1 - daze);

    const legs = SIDES.map((side, i) => {
      const hip = add(hips, pelvis[0], side * 0.1 * this.bulk), footYaw = yaw + pose.footYaws[i] - side * 0.12;
      const bend = turn(add(pose.knees, [side * (0.1 + weights.prone), 0, 0]), footYaw);
      return [hip, ...reachFor(hip, world(pose.feet[i]), LEG, bend), axes(footYaw, pose.toes[i])];
    });
    const arms = SIDES.map((side, i) => {
      const shoulder = place(neck, chest, [side * 0.235 * this.bulk, -0.08, 0]);
      const free = between(world(pose.hands[i]), add(shoulder, [0, -0.55, 0]), daze * upright);
      const hand = between(free, side > 0 ? grip : place(grip, aim, [-0.05, 0, -0.14]), holding);
      return [shoulder, ...reachFor(shoulder, hand, ARM, add(add(times(chest[0], side * 0.7), chest[2], 0.4 * upright), [0, -0.7, 0]))];
    });
    const back = unit(between(unit(sub(arms[1][1], arms[1][2])), aim[2], holding));
    const up = unit(cross(back, aim[0])), blaster = [cross(up, back), up, back];
    this.head = place(neck, look, [0, 0.15, -0.01]);
    this.muzzle = place(arms[1][2], blaster, [0, 0.07, -0.4]);
    return { hips, pelvis, waist, chest, look, legs, arms, blaster };
  }

  /** Draws the figure in its colour, or all in one paint if that is given. */
  draw(shapes, colour, only) {
    const { hips, pelvis, waist, chest, look, legs, arms, blaster } = this.joints;
    const { bulk } = this;
    const team = only ?? colour, suit = only ?? SUIT, shell = only ?? (this.heavy ? ARMOUR : SHELL), lamp = only ?? [...between(colour, [1, 1, 1], 0.45), 1];
    const block = (origin, frame, offset, size, paint) => shapes.put('block', place(origin, frame, offset), frame, size, paint);
    const thicken = ([x, y, z]) => [x * bulk, y, z * bulk];
    const trunk = (origin, frame, offset, size, paint) => block(origin, frame, thicken(offset), thicken(size), paint);

    trunk(hips, pelvis, [0, 0.02, 0], [0.16, 0.095, 0.115], suit);
    shapes.ball(add(waist, chest[1], 0.02), 0.125 * bulk, suit);
    trunk(waist, chest, [0, 0.24, 0], [0.195, 0.17, 0.13], team);
    trunk(waist, chest, [0, 0.27, -0.11], [0.11, 0.07, 0.035], shell);
    trunk(waist, chest, [0, 0.24, 0.15], [0.125, 0.135, 0.06], shell);
    trunk(waist, chest, [0, 0.25, 0.2], [0.028, 0.085, 0.02], lamp);
    block(this.head, look, [0, 0, 0], [0.135, 0.13, 0.14], shell);
    block(this.head, look, [0, 0, -0.075], [0.115, 0.06, 0.08], only ?? VISOR);
    block(this.head, look, [0, 0.06, 0.02], [0.035, 0.085, 0.135], team);
    for (const [hip, knee, ankle, foot] of legs) {
      shapes.limb(hip, knee, 0.074 * bulk, team);
      shapes.ball(knee, 0.072 * bulk, suit);
      shapes.limb(knee, ankle, 0.056 * bulk, suit);
      block(ankle, foot, [0, -0.015, -0.055], [0.068, 0.055, 0.145], shell);
    }
    for (const [shoulder, elbow, hand] of arms) {
      shapes.ball(shoulder, 0.088 * bulk, shell);
      shapes.limb(shoulder, elbow, 0.046 * bulk, suit);
      shapes.limb(elbow, hand, 0.05 * bulk, team);
      shapes.ball(hand, 0.056 * bulk, suit);
    }
    block(arms[1][2], blaster, [0, 0.07, -0.14], [0.036, 0.052, 0.22], suit);
    block(arms[1][2], blaster, [0, 0.07, -0.35], [0.028, 0.034, 0.05], lamp);
  }
}
