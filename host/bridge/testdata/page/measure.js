// Measures frames as a game runs them: write input, update, cast a camera's ray, and read every entity.

const drawn = new Float64Array(8), behind = { x: 0, y: 0.6, z: 0.8 };

export function playFrame(game, now) {
  const move = game.input['components.Input'];
  move.stick.x = Math.sin(now / 1000);
  move.stick.y = Math.cos(now / 1000);
  move.yaw = (now / 50) % 180;
  game.update(now);
  const { me, entities } = game;
  if (me) drawn[7] = game.ray(me.position, behind, 5, 0.2)?.distance ?? 5;
  for (let i = 0; i < entities.length; i++) {
    const entity = entities[i], state = entity.get('components.Movement');
    drawn[0] = entity.position.x + entity.position.y + entity.position.z + entity.yaw;
    drawn[1] = state.velocity.x + state.velocity.z + state.viewPitch + state.mode;
    drawn[2] = entity.get('sprint.State').level + entity.get('turninplace.State').offset + entity.modifier('snare');
  }
}

/** Resolves to the milliseconds of each of so many animation frames, in rising order. */
export function timeFrames(game, count) {
  const times = [];
  return new Promise((resolve) => {
    globalThis.frame = (now) => {
      const began = performance.now();
      playFrame(game, now);
      if (times.length < count && times.push(performance.now() - began) === count) resolve(times.sort((a, b) => a - b));
    };
  });
}

/** Runs frames that take no time, so that the engine optimises them without a long wait. */
export function warmUp(game, count) {
  const now = performance.now();
  for (let i = 0; i < count; i++) playFrame(game, now);
  return true;
}

/** Resolves after so many animation frames. */
export function playFrames(game, count) {
  return new Promise((resolve) => {
    globalThis.frame = (now) => {
      playFrame(game, now);
      if (--count === 0) resolve(true);
    };
  });
}
