// Starts a game.

import { Bridge } from './bridge.js';
import { Game } from './game.js';
import { failureToStart, showNotices } from './notice.js';
import { loadProgram } from './program.js';
import type { GameTypes, JoinOptions, Notice, UnknownTypes } from './types.js';

export interface ConnectOptions extends JoinOptions {
  /** The game's name, for the progress bar. By default it is the page's title. */
  name?: string;
  /** Is given each notice for the player, in place of the built-in card. */
  onNotice?: (notice: Notice) => void;
  /** With false, the game waits for game.join. */
  join?: boolean;
  /** The address of a Go client that you host yourself, with Go's wasm_exec.js beside it. By default the server builds and serves both. */
  wasm?: string | URL;
}

/**
 * Loads the Go client, and has it join its server. It resolves once the client runs, which is before it has
 * joined: game.status says how that goes. Listeners that are added straight after it miss no event.
 */
export async function connect<T extends GameTypes = UnknownTypes>(options: ConnectOptions = {}): Promise<Game<T>> {
  const { name = document.title || 'the game', onNotice = showNotices(), join = true, wasm, ...joining } = options;
  let game: Game<T> | undefined;
  try {
    const folder = joining.server ? folderOf(joining.server) : new URL('/', location.href);
    const program = await loadProgram({ folder, name, report: onNotice, wasm: wasm === undefined ? undefined : new URL(wasm, location.href) });
    game = new Game<T>(await Bridge.start(program), onNotice);
    if (join) {
      game.join(joining);
    } else {
      game.configure(joining);
      onNotice({ title: '' });
    }
    return game;
  } catch (error) {
    game?.close();
    onNotice(failureToStart(error));
    throw error;
  }
}

function folderOf(server: string): URL {
  if (!/^https?:\/\/./i.test(server)) throw new TypeError(`the server's address is "${server}", and must be such as "http://127.0.0.1:8080"`);
  return new URL('/', server);
}
