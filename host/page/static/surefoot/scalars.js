// How each of Go's numbers and bools lies in memory.
const WORD = 2 ** 32;
function number(min, max, isWhole, read, write) {
    return {
        read,
        write: (view, at, value) => write(view, at, Math.min(max, Math.max(min, +value || 0))),
        holds: (value) => typeof value === 'number' && value >= min && value <= max && (!isWhole || Number.isInteger(value)),
        wants: isWhole ? `a whole number from ${min} to ${max}` : 'a finite number',
    };
}
function big(min, max, read) {
    return {
        read,
        write: (view, at, value) => view.setBigUint64(at, BigInt(value < min ? min : value > max ? max : value), true),
        holds: (value) => typeof value === 'bigint' && value >= min && value <= max,
        wants: `a bigint from ${min} to ${max}`,
    };
}
const readInt = (view, at) => view.getUint32(at, true) + view.getInt32(at + 4, true) * WORD;
function writeInt(view, at, value) {
    const whole = Math.round(value);
    view.setUint32(at, whole, true);
    view.setInt32(at + 4, Math.floor(whole / WORD), true);
}
const MAX_FLOAT32 = 3.4028234663852886e38;
const MAX_SECONDS = 2 ** 63 / 1e9;
/** The largest number under 2 ** 63. */
const MAX_NANOSECONDS = 2 ** 63 - 1024;
/** Passes a float to or from a function. The JavaScript engine would allocate a float that is an argument or a result. */
export const floatCell = new Float64Array(1);
/** Moves each kind of float between Go's memory and floatCell. */
export const FLOATS = {
    float32: {
        load: (view, at) => void (floatCell[0] = view.getFloat32(at, true)),
        store: (view, at) => view.setFloat32(at, floatCell[0], true),
    },
    float64: {
        load: (view, at) => void (floatCell[0] = view.getFloat64(at, true)),
        store: (view, at) => view.setFloat64(at, floatCell[0], true),
    },
    duration: {
        load: (view, at) => void (floatCell[0] = readInt(view, at) / 1e9),
        store: (view, at) => writeInt(view, at, Math.max(-MAX_NANOSECONDS, Math.min(floatCell[0] * 1e9 || 0, MAX_NANOSECONDS))),
    },
};
function float(kind, most) {
    const { load, store } = FLOATS[kind];
    const read = (view, at) => {
        load(view, at);
        return floatCell[0];
    };
    return number(-most, most, false, read, (view, at, value) => {
        floatCell[0] = value;
        store(view, at);
    });
}
export const SCALARS = {
    bool: {
        read: (view, at) => view.getUint8(at) !== 0,
        write: (view, at, value) => view.setUint8(at, value ? 1 : 0),
        holds: (value) => typeof value === 'boolean',
        wants: 'true or false',
    },
    int8: number(-128, 127, true, (view, at) => view.getInt8(at), (view, at, value) => view.setInt8(at, value)),
    uint8: number(0, 255, true, (view, at) => view.getUint8(at), (view, at, value) => view.setUint8(at, value)),
    int16: number(-32768, 32767, true, (view, at) => view.getInt16(at, true), (view, at, value) => view.setInt16(at, value, true)),
    uint16: number(0, 65535, true, (view, at) => view.getUint16(at, true), (view, at, value) => view.setUint16(at, value, true)),
    int32: number(-WORD / 2, WORD / 2 - 1, true, (view, at) => view.getInt32(at, true), (view, at, value) => view.setInt32(at, value, true)),
    uint32: number(0, WORD - 1, true, (view, at) => view.getUint32(at, true), (view, at, value) => view.setUint32(at, value, true)),
    int: number(Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER, true, readInt, writeInt),
    uint: number(0, Number.MAX_SAFE_INTEGER, true, (view, at) => view.getUint32(at, true) + view.getUint32(at + 4, true) * WORD, writeInt),
    int64: big(-(2n ** 63n), 2n ** 63n - 1n, (view, at) => view.getBigInt64(at, true)),
    uint64: big(0n, 2n ** 64n - 1n, (view, at) => view.getBigUint64(at, true)),
    float32: float('float32', MAX_FLOAT32),
    float64: float('float64', Number.MAX_VALUE),
    duration: float('duration', MAX_SECONDS),
};
