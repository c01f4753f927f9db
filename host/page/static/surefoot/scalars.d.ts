import type { ScalarKind } from './layout.js';
export type Value = number | bigint | boolean;
export interface Scalar {
    read(view: DataView, at: number): Value;
    /** Writes the nearest value that the Go type can hold. */
    write(view: DataView, at: number, value: Value): void;
    /** Says whether the Go type holds a value as it is. */
    holds(value: unknown): value is Value;
    /** Names what it holds, for an error. */
    wants: string;
}
export declare const SCALARS: Record<ScalarKind, Scalar>;
