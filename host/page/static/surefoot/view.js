// Objects whose properties read and write Go's memory in place. Components and input cross this way.
import { FLOATS, SCALARS, floatCell } from './scalars.js';
/** A struct or an array, at an offset from the pointer in one column of a table. */
export class View {
    #owner;
    #column;
    #offset;
    /** The views of its own structs and arrays, made when they are first read. */
    #inner = [];
    constructor(owner, column, offset) {
        this.#owner = owner;
        this.#column = column;
        this.#offset = offset;
        Object.preventExtensions(this); // so that a misspelt input throws
    }
    /** Returns the class of the views of one shape. isPress makes a press of all its fields, as the tag does in Go. */
    static classOf(memory, shape, isWritable, isPress = false) {
        const made = class extends View {
        }, fields = fieldsOf(shape).map((field) => ({ ...field, press: isPress || field.press === true }));
        fields.forEach((field, index) => {
            const isNested = field.shape.kind === 'struct' || field.shape.kind === 'array';
            const { get, set } = isNested ? View.#nested(memory, field, index, isWritable)
                : field.shape.kind in FLOATS ? View.#float(memory, field) : View.#scalar(memory, field);
            Object.defineProperty(made.prototype, field.name, { get, set: isWritable ? set : undefined, enumerable: true });
        });
        if (shape.kind === 'array') {
            Object.defineProperties(made.prototype, { ...Object.getOwnPropertyDescriptors(Array.prototype), length: { value: shape.length } });
        }
        if (!fields.some(({ name }) => name === 'toJSON')) {
            const copy = (view) => (shape.kind === 'array' ? fields.map(({ name }) => view[name]) : Object.fromEntries(fields.map(({ name }) => [name, view[name]])));
            Object.defineProperty(made.prototype, 'toJSON', { value() { return copy(this); } });
        }
        return made;
    }
    #address(view) {
        return view.getUint32(this.#owner.table + this.#column, true) + this.#offset;
    }
    static #scalar(memory, { shape, offset, press }) {
        const { read, write } = SCALARS[shape.kind];
        return {
            get() {
                return read(memory.view, this.#address(memory.view) + offset);
            },
            set(value) {
                // Only a move clears a press, or a frame that ran no move would lose it.
                if (!press || value)
                    write(memory.view, this.#address(memory.view) + offset, value);
            },
        };
    }
    /** The accessors are short enough that the engine always inlines them, and so does not allocate the float. */
    static #float(memory, { shape, offset }) {
        const { load, store } = FLOATS[shape.kind], cell = floatCell;
        const loadCell = (from) => load(memory.view, from.#address(memory.view) + offset);
        const storeCell = (to) => store(memory.view, to.#address(memory.view) + offset);
        return {
            get() {
                loadCell(this);
                return cell[0];
            },
            set(value) {
                cell[0] = value;
                storeCell(this);
            },
        };
    }
    static #nested(memory, { name, shape, offset, press }, index, isWritable) {
        let Inner;
        return {
            get() {
                return (this.#inner[index] ??= new (Inner ??= View.classOf(memory, shape, isWritable, press))(this.#owner, this.#column, this.#offset + offset));
            },
            set(value) {
                const inner = this[name];
                for (const key in inner)
                    inner[key] = value[key];
            },
        };
    }
}
function fieldsOf(shape) {
    if (shape.kind !== 'array')
        return shape.kind === 'struct' ? shape.fields : [];
    return Array.from({ length: shape.length }, (_, i) => ({ name: String(i), shape: shape.elem, offset: i * shape.elem.size }));
}
/**
 * The first value of a float field that is overwritten in each frame. It is not a whole number, so the
 * JavaScript engine stores the field as a float from the start, and later writes allocate nothing.
 */
export const UNSET_FLOAT = 0.5;
/** A vector that is overwritten in each frame. */
export class Point {
    x = UNSET_FLOAT;
    y = UNSET_FLOAT;
    z = UNSET_FLOAT;
    read(view, at) {
        this.x = view.getFloat64(at, true);
        this.y = view.getFloat64(at + 8, true);
        this.z = view.getFloat64(at + 16, true);
    }
}
