import type { Shape } from './layout.js';
/** The Go client's memory. The view is replaced whenever the memory grows. */
export interface Memory {
    view: DataView;
}
/** Holds the address of a list of pointers, which may move in each frame. At address 0, Go keeps only zeros. */
export interface Table {
    table: number;
}
export type ViewClass = new (owner: Table, column: number, offset: number) => View;
/** A struct or an array, at an offset from the pointer in one column of a table. */
export declare class View {
    #private;
    constructor(owner: Table, column: number, offset: number);
    /** Returns the class of the views of one shape. isPress makes a press of all its fields, as the tag does in Go. */
    static classOf(memory: Memory, shape: Shape, isWritable: boolean, isPress?: boolean): ViewClass;
}
/**
 * The first value of a float field that is overwritten in each frame. It is not a whole number, so the
 * JavaScript engine stores the field as a float from the start, and later writes allocate nothing.
 */
export declare const UNSET_FLOAT: number;
/** A vector that is overwritten in each frame. */
export declare class Point {
    x: number;
    y: number;
    z: number;
    read(view: DataView, at: number): void;
}
