import { type Source } from './download.js';
import type { Notice } from './types.js';
import type { Memory } from './view.js';
/** A Go client that is ready to run. */
export interface Program {
    readonly exports: WebAssembly.Exports;
    readonly memory: Memory;
    /** Runs the program until it ends. The program finds the callback's global name in the given environment variable. */
    run(variable: string, callback: (...args: never[]) => unknown): Promise<void>;
    /** Removes the callback's global name. */
    forgetCallback(): void;
    /** Calls count with 1 before each call of a js.Func, and with -1 after it. */
    aroundCallbacks(count: (change: number) => void): void;
}
export declare function loadProgram(source: Source): Promise<Program>;
/** Runs a game that is all in Go, and settles when it ends. host/online/page_js.go is the other side. */
export declare function runGoPage(folder: URL, report: (notice: Notice) => void): Promise<void>;
