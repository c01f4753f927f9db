import { type Shape } from './layout.js';
/** Returns the address in a pointer, a slice or a string. */
export declare const addressAt: (view: DataView, at: number) => number;
/** Returns the length of a slice or a string. */
export declare const lengthAt: (view: DataView, at: number) => number;
export declare function readText(view: DataView, at: number): string;
/** Returns a copy of the Go value at an address. */
export declare function readValue(view: DataView, shape: Shape, at: number): unknown;
/** Packs a value as host/bridge/shape.go reads it. What is left out is zero. It throws if the value does not fit the shape. */
export declare function pack(shape: Shape, value: unknown, name: string): Uint8Array;
