// Uses the installed package with the yard's generated types. Each mistake must fail tsc.

import { connect, type Entity } from '@surefoot-go/client';
import type { Types } from './game.js';

const game = await connect<Types>({ server: 'http://127.0.0.1:8080', lag: { rtt: 200 } });
const describe = (entity: Entity<Types>): string => `${entity.get('yard.Waves')?.count} ${entity.modifier('snare')} ${entity.position.x}`;

game.input['components.Input'].stick.x = 1;
game.input['yard.Buttons'].wave = true;
game.on('spawn', (_, entity) => describe(entity));
game.on('yard.Waved', ({ tool }, entity) => tool + (entity?.id ?? 0));
game.on('status', ({ state }) => state === 'full');
game.send('yard.Chat', { text: '', to: [1], at: { x: 0, y: 0, z: 0 }, id: 1n, offset: 0, wait: 0, lines: [] });
game.call('main.Crash', {});

// @ts-expect-error The input has no such field.
game.input['yard.Buttons'].waev = true;
// @ts-expect-error The field is a number.
game.input['sprint.Input'].level = true;
// @ts-expect-error The game has no such component.
game.me?.get('yard.Wave');
// @ts-expect-error A component is read-only.
game.me!.get('yard.Waves')!.count = 1;
// @ts-expect-error The game has no such modifier.
game.me?.modifier('fast');
// @ts-expect-error The event has no such field.
game.on('yard.Waved', (event) => event.speed);
// @ts-expect-error The game has no such event.
game.on('yard.Wave', () => {});
// @ts-expect-error The message lacks fields.
game.send('yard.Chat', { text: '' });
// @ts-expect-error The command has no fields.
game.call('main.Crash', { hard: true });
