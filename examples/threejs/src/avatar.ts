// A character as it is drawn. It reads only what other players are sent too, so one class serves all.

import type { Entity } from '@surefoot-go/client';
import {
  BoxGeometry, type BufferGeometry, CapsuleGeometry, Color, Group, type Material, MathUtils, Mesh,
  MeshStandardMaterial, type Object3D, SphereGeometry, Vector3,
} from 'three';
import type { Types } from './game';

const { damp, degToRad } = MathUtils;

/** These are components.Falling and turninplace.Turning. */
const FALLING = 0, TURNING = 1;
/** How far a character goes in two steps, in metres. */
const STRIDE = 2.6;
const UP = new Vector3(0, 1, 0);

const SHAPES = {
  torso: new CapsuleGeometry(0.27, 0.3, 6, 14),
  head: new SphereGeometry(0.27, 18, 12),
  visor: new CapsuleGeometry(0.1, 0.2, 4, 10).rotateZ(Math.PI / 2),
  pack: new BoxGeometry(0.36, 0.4, 0.18),
  // Limbs and wings have their joint at the origin.
  leg: new CapsuleGeometry(0.11, 0.42, 4, 8).translate(0, -0.3, 0),
  arm: new CapsuleGeometry(0.075, 0.38, 4, 8).translate(0, -0.22, 0),
  wing: new SphereGeometry(1, 10, 6).scale(0.55, 0.17, 0.04).translate(0.55, 0, 0),
};
const WHITE = new MeshStandardMaterial({ color: 0xf6f3ec, roughness: 0.5 });
const DARK = new MeshStandardMaterial({ color: 0x22304a, roughness: 0.35 });
const GLOW = new MeshStandardMaterial({ color: 0x5ee6ff, emissive: 0x2fb8d8 });

function part(parent: Object3D, shape: BufferGeometry, material: Material, x: number, y: number, z: number): Mesh {
  const mesh = new Mesh(shape, material);
  mesh.position.set(x, y, z);
  mesh.castShadow = true;
  parent.add(mesh);
  return mesh;
}

export class Avatar {
  readonly root = new Group();
  readonly #entity: Entity<Types>;
  readonly #suit: MeshStandardMaterial;
  readonly #torso: Mesh;
  readonly #head: Mesh;
  readonly #sides: { sign: number; leg: Mesh; arm: Mesh; wing: Mesh }[];
  readonly #velocity = new Vector3();
  /** The walk cycle in radians, and how far each pose is blended in, from 0 to 1. */
  #cycle = 0;
  readonly #blend = { air: 0, turn: 0, wings: 0, squash: 0 };

  /** Returns something that is drawn with an avatar's shaders. */
  static sample(): Object3D {
    return part(new Group(), SHAPES.head, WHITE, 0, -1, 0);
  }

  constructor(entity: Entity<Types>) {
    this.#entity = entity;
    // Stepping the hue by the golden ratio keeps neighbouring ids apart.
    this.#suit = new MeshStandardMaterial({ color: new Color().setHSL((entity.id * 0.618 + 0.44) % 1, 0.9, 0.36), roughness: 0.6 });
    const torso = (this.#torso = part(this.root, SHAPES.torso, this.#suit, 0, 0.92, 0));
    this.#head = part(torso, SHAPES.head, WHITE, 0, 0.58, 0);
    this.#head.rotation.order = 'YXZ';
    part(this.#head, SHAPES.visor, DARK, 0, 0.02, -0.19);
    part(torso, SHAPES.pack, WHITE, 0, 0.06, 0.3);
    this.#sides = [-1, 1].map((sign) => ({
      sign,
      leg: part(this.root, SHAPES.leg, DARK, sign * 0.14, 0.62, 0),
      arm: part(torso, SHAPES.arm, WHITE, sign * 0.33, 0.2, 0),
      wing: part(torso, SHAPES.wing, GLOW, 0, 0.16, 0.38),
    }));
  }

  /** speed is that of the fall, in metres a second. */
  land(speed: number): void {
    this.#blend.squash = Math.min(speed / 12, 1);
  }

  animate(dt: number): void {
    const entity = this.#entity, blend = this.#blend, { root } = this;
    const movement = entity.get('components.Movement'), turn = entity.get('turninplace.State');
    if (!movement || !turn) return;
    root.position.copy(entity.position);
    root.rotation.y = degToRad(entity.yaw);

    blend.air = damp(blend.air, Number(movement.mode === FALLING), 12, dt);
    blend.turn = damp(blend.turn, Number(turn.phase === TURNING), 14, dt);
    blend.wings = damp(blend.wings, entity.modifier('feather'), 8, dt);
    blend.squash = damp(blend.squash, 0, 9, dt);
    root.scale.y = 1 - 0.25 * blend.squash;

    // In the character's own space, forward is -z.
    const velocity = this.#velocity.copy(movement.velocity).setY(0).applyAxisAngle(UP, -root.rotation.y);
    const speed = velocity.length();
    this.#cycle += (speed / STRIDE + 2.2 * blend.turn) * 2 * Math.PI * dt;
    const swing = Math.sin(this.#cycle) * (1 - blend.air) * 0.9 / Math.max(speed, 5);

    // Turning in place: the feet stay planted while the torso and the head follow the view, and then step round.
    const twist = degToRad(turn.offset);
    this.#torso.rotation.set(0.025 * velocity.z, 0.45 * twist, -0.015 * velocity.x);
    this.#head.rotation.set(0.5 * degToRad(movement.viewPitch), 0.55 * twist, 0);

    for (const { sign, leg, arm, wing } of this.#sides) {
      leg.rotation.set(sign * (swing * velocity.z + 0.4 * blend.air), 0, -0.5 * sign * swing * velocity.x);
      leg.position.y = 0.62 + 0.12 * blend.turn * Math.max(0, sign * Math.sin(this.#cycle));
      arm.rotation.set(-sign * swing * velocity.z, 0, sign * (0.15 + 0.9 * blend.air));
      const flap = 0.4 + 0.25 * Math.sin(performance.now() / 130);
      wing.rotation.z = sign > 0 ? flap : Math.PI - flap;
      wing.scale.setScalar(blend.wings);
      wing.visible = blend.wings > 0.01;
    }
  }

  dispose(): void {
    this.root.removeFromParent();
    this.#suit.dispose();
  }
}
