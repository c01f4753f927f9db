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
/** Carries a fraction to or from a function. As an argument or a result, the engine would put it in a new object. */
export declare const carried: Float64Array<ArrayBuffer>;
/** Moves each kind of fraction between Go's memory and carried. */
export declare const FRACTIONS: {
    float32: {
        load: (view: DataView, at: number) => undefined;
        store: (view: DataView, at: number) => void;
    };
    float64: {
        load: (view: DataView, at: number) => undefined;
        store: (view: DataView, at: number) => void;
    };
    duration: {
        load: (view: DataView, at: number) => undefined;
        store: (view: DataView, at: number) => void;
    };
};
export declare const SCALARS: Record<ScalarKind, Scalar>;
