// The third-person camera.

import type { Game } from '@surefoot-go/client';
import { MathUtils, PerspectiveCamera, Vector3 } from 'three';
import type { Controls } from './controls';
import type { Types } from './game';

/** These are in metres. */
const BOOM_LENGTH = 6, PIVOT_HEIGHT = 1.45, LENS_RADIUS = 0.25, MAX_LAG = 0.6;
/** These are in degrees. An upright phone needs a taller view to show as much to each side. */
const FIELD_OF_VIEW = 58, SPRINT_WIDENING = 8, UPRIGHT_WIDENING = 18;
/** The camera looks so many degrees above the character, which would otherwise hide what is ahead. */
const TILT = 8;

export class FollowCamera {
  readonly lens = new PerspectiveCamera(FIELD_OF_VIEW, 1, 0.1, 300);
  readonly #pivot = new Vector3();
  readonly #back = new Vector3();
  #boom = BOOM_LENGTH;

  constructor() {
    this.lens.rotation.order = 'YXZ';
    this.lens.position.set(24, 14, 30); // until there is a character
    this.lens.lookAt(0, 0, 0);
  }

  follow(game: Game<Types>, { yaw, pitch }: Controls): void {
    const { me, dt } = game, { lens } = this;
    if (!me) return;
    // Height is eased, which takes the jolt out of stairs.
    const height = me.position.y + PIVOT_HEIGHT;
    const eased = MathUtils.clamp(MathUtils.damp(this.#pivot.y, height, 12, dt), height - MAX_LAG, height + MAX_LAG);
    const pivot = this.#pivot.set(me.position.x, eased, me.position.z);

    lens.rotation.set(MathUtils.degToRad(pitch), MathUtils.degToRad(yaw), 0);
    const back = this.#back.set(0, 0, 1).applyEuler(lens.rotation);
    // A wall pulls the camera in at once, and it eases out again.
    const room = game.ray(pivot, back, BOOM_LENGTH, LENS_RADIUS)?.distance ?? BOOM_LENGTH;
    this.#boom = Math.min(room, MathUtils.damp(this.#boom, room, 5, dt));
    lens.position.copy(pivot).addScaledVector(back, this.#boom);
    lens.rotation.x += MathUtils.degToRad(TILT);

    const wanted = FIELD_OF_VIEW + (lens.aspect < 1 ? UPRIGHT_WIDENING : 0) + (me.get('sprint.State')?.level ? SPRINT_WIDENING : 0);
    lens.fov = MathUtils.damp(lens.fov, wanted, 6, dt);
  }
}
