import { Game } from './game.js';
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
export declare function connect<T extends GameTypes = UnknownTypes>(options?: ConnectOptions): Promise<Game<T>>;
