import { type Role, type Schema } from './layout.js';
import type { Program } from './program.js';
import type { Memory } from './view.js';
export declare class Bridge {
    #private;
    /** The address of Go's exchange. */
    readonly exchange: number;
    /** Lets Go's other goroutines run. */
    readonly runGoroutines: () => void;
    /** Settles if the Go program ends, which only a crash makes it do. */
    readonly ended: Promise<void>;
    readonly memory: Memory;
    readonly schema: Schema;
    private constructor();
    /** Runs a program until its bridge is ready. */
    static start(program: Program): Promise<Bridge>;
    /** The address of the arguments of call. */
    get args(): number;
    /** The error of the last call that failed. */
    get failure(): string;
    /** Returns the bits of RESULT. */
    call(op: number): number;
    has(role: Role, name: string): boolean;
    /** Runs a command, and returns its reply if it has one. */
    command(role: Role, name: string, value: unknown): unknown;
}
