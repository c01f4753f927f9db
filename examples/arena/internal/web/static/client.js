// Starts the Go client, and gives the rest of the page its frames with vectors as arrays.

import { transport } from './address.js';
import { connect } from './surefoot/index.js';

const vector = ({ x, y, z }) => [x, y, z];

function triangles(mesh) {
  return mesh.flatMap(({ material, positions }) => Array.from({ length: positions.length / 9 }, (_, t) => (
    { material, corners: [0, 3, 6].map((at) => [...positions.subarray(9 * t + at, 9 * t + at + 3)]) }
  )));
}

/** Returns a function that lists the level's bodies and the pieces of scenery, each with its pose and triangles. */
function watchBodies(game, level, ball) {
  const own = level.bodies.map(({ mesh }) => triangles(mesh)), pieces = new Map(), byForm = new Map();
  game.on('spawn', (_, entity) => {
    const form = entity.get('components.Scenery')?.form, key = JSON.stringify(form);
    if (!form?.solid && !form?.loose) return;
    if (!byForm.has(key)) byForm.set(key, form.loose ? ball : triangles(game.meshOf(entity)));
    pieces.set(entity, byForm.get(key));
  });
  game.on('despawn', (_, entity) => pieces.delete(entity));
  const posed = ({ position, yaw }, shape) => ({ position: vector(position), yaw, shape });
  return () => [...game.bodies.map((body, i) => posed(body, own[i])), ...[...pieces].map(([piece, shape]) => posed(piece, shape))];
}

/** notify hears how loading and the connection go. */
export async function loadClient(notify) {
  const game = (globalThis.arenaGame = await connect({ name: 'the arena', transport, join: false, onNotice: notify })); // for the console, and for tests
  const level = game.level(), input = game.input['client.Input'];
  let setup, frame, news = {};
  game.on('client.Setup', (heard) => (setup = heard));
  game.on('client.Frame', (heard) => (frame = heard));
  game.on('client.News', (heard) => {
    news = heard;
    for (const line of [...news.shots ?? [], ...news.corrections ?? []]) [line.from, line.to] = [vector(line.from), vector(line.to)];
    for (const hit of news.hits ?? []) hit.point = vector(hit.point);
  });
  game.update();
  const bodies = watchBodies(game, level, setup.ball);

  return {
    ...setup,
    game,
    level: { still: triangles(level.solid), water: level.water.map(({ min, max }) => ({ min: vector(min), max: vector(max) })), ladders: setup.ladders },
    /** Returns why the name was refused, or ''. */
    join(name) {
      try {
        game.call('main.join', { name });
        return '';
      } catch (error) {
        return error.message;
      }
    },
    snareMe: () => game.call('main.snareMe', {}),
    stallLink: () => game.call('main.stallLink', {}),
    setLab: (settings) => game.call('client.LabSettings', settings),
    /** Returns the frame and its news, or null if the lab's frame rate skips this one. */
    advance(now, [right, forward, lookRight, lookUp, held, pressed]) {
      Object.assign(input, { stick: { x: right, y: forward }, look: { x: lookRight, y: lookUp }, held, pressed });
      [frame, news] = [null, {}];
      game.update(now);
      return frame && { ...frame, bodies: bodies(), news };
    },
  };
}
