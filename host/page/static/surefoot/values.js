// Copies values out of Go's memory, and packs values for Go. Events, messages and commands cross this way.
import { POINTER_SIZE } from './layout.js';
import { SCALARS } from './scalars.js';
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
const encoder = new TextEncoder();
/** Returns the address in a pointer, a slice or a string. */
export const addressAt = (view, at) => view.getUint32(at, true);
/** Returns the length of a slice or a string. */
export const lengthAt = (view, at) => view.getUint32(at + POINTER_SIZE, true);
export function readText(view, at) {
    return decoder.decode(new Uint8Array(view.buffer, addressAt(view, at), lengthAt(view, at)));
}
/** Returns a copy of the Go value at an address. */
export function readValue(view, shape, at) {
    const list = (elem, first, length) => Array.from({ length }, (_, i) => readValue(view, elem, first + i * elem.size));
    switch (shape.kind) {
        case 'string':
            return readText(view, at);
        case 'array':
            return list(shape.elem, at, shape.length);
        case 'slice':
            if (shape.elem.kind === 'float32')
                return new Float32Array(view.buffer, addressAt(view, at), lengthAt(view, at)).slice();
            return list(shape.elem, addressAt(view, at), lengthAt(view, at));
        case 'ptr':
            return addressAt(view, at) ? readValue(view, shape.elem, addressAt(view, at)) : undefined;
        case 'struct': {
            const value = {};
            for (const { name, shape: inner, offset, optional } of shape.fields) {
                if (!optional || addressAt(view, at + offset))
                    value[name] = readValue(view, inner, at + offset);
            }
            return value;
        }
        default:
            return SCALARS[shape.kind].read(view, at);
    }
}
/** Packs a value as host/bridge/shape.go reads it. What is left out is zero. It throws if the value does not fit the shape. */
export function pack(shape, value, name) {
    const packer = new Packer();
    packer.value(shape, value, name);
    return packer.bytes.subarray(0, packer.length);
}
function mismatch(path, value, wants) {
    const found = typeof value === 'string' ? JSON.stringify(value) : Array.isArray(value) ? `a list of ${value.length}` : String(value);
    return new TypeError(`${path} is ${found}, and must be ${wants}`);
}
class Packer {
    bytes = new Uint8Array(256);
    length = 0;
    #view = new DataView(this.bytes.buffer);
    /** Adds so many zero bytes, and returns where they begin. */
    #grow(size) {
        if (this.length + size > this.bytes.length) {
            const larger = new Uint8Array(2 * (this.length + size));
            larger.set(this.bytes);
            this.bytes = larger;
            this.#view = new DataView(larger.buffer);
        }
        this.length += size;
        return this.length - size;
    }
    #count(count) {
        const at = this.#grow(4);
        this.#view.setUint32(at, count, true);
    }
    value(shape, value, path) {
        switch (shape.kind) {
            case 'string': {
                if (value !== undefined && typeof value !== 'string')
                    throw mismatch(path, value, 'a string');
                const text = encoder.encode(value);
                this.#count(text.length);
                const at = this.#grow(text.length);
                return this.bytes.set(text, at);
            }
            case 'ptr':
                this.#count(value === undefined || value === null ? 0 : 1);
                return value === undefined || value === null ? undefined : this.value(shape.elem, value, path);
            case 'array':
            case 'slice':
                return this.#list(shape, value, path);
            case 'struct':
                return this.#struct(shape, value, path);
            default: {
                const scalar = SCALARS[shape.kind], at = this.#grow(shape.size);
                if (scalar.holds(value))
                    scalar.write(this.#view, at, value);
                else if (value !== undefined)
                    throw mismatch(path, value, scalar.wants);
            }
        }
    }
    #list(shape, value, path) {
        if (value !== undefined && !Array.isArray(value) && !ArrayBuffer.isView(value))
            throw mismatch(path, value, 'a list');
        const list = (value ?? []);
        const length = shape.kind === 'array' ? shape.length : list.length;
        if (list.length > length)
            throw mismatch(path, value, `a list of at most ${length}`);
        if (shape.kind === 'slice')
            this.#count(length);
        for (let i = 0; i < length; i++)
            this.value(shape.elem, list[i], `${path}[${i}]`);
    }
    #struct({ fields }, value, path) {
        if (value !== undefined && (typeof value !== 'object' || value === null || Array.isArray(value)))
            throw mismatch(path, value, 'an object');
        const record = (value ?? {});
        // An instance of a class, such as a vector of an engine's, may have more of its own.
        const isPlain = Object.getPrototypeOf(record) === Object.prototype;
        const unknown = isPlain && Object.keys(record).find((key) => !fields.some(({ name }) => name === key));
        if (unknown)
            throw new TypeError(`${path} has no field ${unknown}. It has: ${fields.map(({ name }) => name).join(', ')}`);
        for (const { name, shape } of fields)
            this.value(shape, record[name], `${path}.${name}`);
    }
}
