import { type Role, type Schema } from './layout.js';
import type { Program } from './program.js';
import type { Memory } from './view.js';
export declare class Bridge {
    #private;
    readonly exchange: number;
    readonly memory: Memory;
    readonly schema: Schema;
    /** Is called when the Go program crashes. */
    onCrash: () => void;
    /** exchange is the address of Go's exchange. */
    private constructor();
    /** Runs a program until its bridge is ready. */
    static start(program: Program): Promise<Bridge>;
    /** The address of the arguments for the next call. */
    get args(): number;
    /** The error of the last call that failed. */
    get failure(): string;
    /** Returns the bits of RESULT. */
    call(op: number): number;
    has(role: Role, name: string): boolean;
    /** Runs a command, and returns its reply if it has one. */
    command(role: Role, name: string, value: unknown): unknown;
}
