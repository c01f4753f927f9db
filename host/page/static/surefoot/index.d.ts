export { connect, type ConnectOptions } from './connect.js';
export type { Entity } from './entity.js';
export type { Game } from './game.js';
export { showNotices } from './notice.js';
export type * from './types.js';
