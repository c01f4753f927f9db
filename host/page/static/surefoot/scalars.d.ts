import type { ScalarKind } from './layout.js';
export type Value = number | bigint | boolean;
export interface Scalar {
    read(view: DataView, at: number): Value;
    /** Writes the nearest value that the Go type can hold. */
    write(view: DataView, at: number, value: Value): void;
    /** Says whether the Go type holds a value as it is. */
    holds(value: unknown): value is Value;
    /** Describes the values that the Go type holds, for an error message. */
    wants: string;
}
/** Passes a float to or from a function. The JavaScript engine would allocate a float that is an argument or a result. */
export declare const floatCell: Float64Array<ArrayBuffer>;
/** Moves each kind of float between Go's memory and floatCell. */
export declare const FLOATS: {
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
