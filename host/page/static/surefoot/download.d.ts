import type { Notice } from './types.js';
/** Where the Go client is, and how to report its loading. */
export interface Source {
    /** The folder in which package host/page serves the client. */
    folder: URL;
    /** The client's file, for a host that only serves files. */
    wasm?: URL;
    /** The game's name, for the progress bar. */
    name: string;
    report(notice: Notice): void;
}
/** Returns the compiled client, and the address of Go's script for it. The last report has a progress of 1. */
export declare function download(source: Source): Promise<{
    module: WebAssembly.Module;
    script: URL;
}>;
