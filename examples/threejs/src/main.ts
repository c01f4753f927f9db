// Starts the game, and runs its loop: write input, update, draw.

import { connect, showNotices, type Entity, type Game } from '@surefoot-go/client';
import { Avatar } from './avatar';
import { FollowCamera } from './camera';
import { Controls } from './controls';
import type { Types } from './game';
import { showHud } from './hud';
import { listenToTouch } from './touch';
import { World } from './world';

declare global {
  /** For the browser's console. */
  var game: Game<Types>;
}

const query = new URLSearchParams(location.search);
const canvas = document.querySelector('canvas')!;
const notify = showNotices();

async function start(): Promise<void> {
  const world = new World(canvas, query.get('quality') === 'low');
  const [game] = await Promise.all([
    connect<Types>({
      // Vite's own server has only the page.
      server: import.meta.env.DEV ? (import.meta.env.VITE_SERVER ?? 'http://127.0.0.1:8080') : undefined,
      lag: { rtt: Number(query.get('lag')) },
      onNotice: notify,
      join: false,
    }),
    world.load(),
  ]);
  globalThis.game = game;
  world.bindBodies(game.level());

  const controls = new Controls(canvas);
  listenToTouch(canvas, controls);
  game.on('possess', () => controls.face(game.input['components.Input'].yaw));

  const avatars = new Map<Entity<Types>, Avatar>();
  game.on('spawn', (_, entity) => {
    if (!entity.isCharacter) return;
    const avatar = new Avatar(entity);
    avatars.set(entity, avatar);
    world.scene.add(avatar.root);
  });
  game.on('despawn', (_, entity) => {
    avatars.get(entity)?.dispose();
    avatars.delete(entity);
  });
  game.on('systems.Landed', ({ speed }, entity) => entity && avatars.get(entity)?.land(speed));

  const camera = new FollowCamera();
  // Compiling shaders freezes a page, which is best done before the server waits for its moves.
  await world.warmUp(camera.lens, Avatar.sample());
  game.join();

  world.renderer.setAnimationLoop((now) => {
    controls.write(game);
    game.update(now);
    avatars.forEach((avatar) => avatar.animate(game.dt));
    camera.follow(game, controls);
    world.draw(game, camera.lens);
    showHud(game, avatars.size);
  });
}

start().catch((error: Error) => notify({ title: 'Sky Garden could not start', detail: error.message, reload: true }));
