import { type Source } from './download.js';
import type { Notice } from './types.js';
import type { Memory } from './view.js';
/** A Go client that is ready to run. */
export interface Program {
    readonly exports: WebAssembly.Exports;
    readonly memory: Memory;
    /** Runs it until it ends. It can call one function, whose global name it finds in an environment variable. */
    run(variable: string, callback: (...args: never[]) => unknown): Promise<void>;
    /** Removes that global name. */
    forgetCallback(): void;
    /** Has a function called with 1 before each call of a js.Func, and with -1 after it. */
    aroundCallbacks(count: (change: number) => void): void;
}
export declare function loadProgram(source: Source): Promise<Program>;
/** Runs a game that is all in Go, and settles when it ends. host/online/page_js.go is the other side. */
export declare function runGoPage(folder: URL, report: (notice: Notice) => void): Promise<void>;
