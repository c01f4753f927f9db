// The entities of a frame.
import { EXCHANGE, MODIFIED, POINTER_SIZE, ROW } from './layout.js';
import { addressAt, lengthAt } from './values.js';
import { Point, UNSET_FLOAT, View } from './view.js';
/** Returns an error for a name that the Go client does not have. */
export function unknownName(what, name, known) {
    return new RangeError(`the Go client has no ${what} "${name}". It has: ${[...known].join(', ') || 'none'}`);
}
/** @internal */
export class Row {
    slot;
    generation;
    id = 0;
    alive = true;
    own = false;
    isCharacter = false;
    kind = '';
    position = new Point();
    yaw = UNSET_FLOAT;
    /** The addresses of its components' pointers and of its modifiers. */
    table = 0;
    modified = 0;
    /** The number of the last Entities.read that found this entity. */
    seen = 0;
    #entities;
    #views = [];
    constructor(entities, slot, generation) {
        this.slot = slot;
        this.generation = generation;
        this.#entities = entities;
    }
    get(name) {
        const { components, memory } = this.#entities, type = components.get(name);
        if (!type)
            throw unknownName('component', name, components.keys());
        const column = type.index * POINTER_SIZE;
        if (!addressAt(memory.view, this.table + column))
            return undefined;
        return (this.#views[type.index] ??= new type.View(this, column, 0));
    }
    modifier(name) {
        return this.#entities.memory.view.getInt32(this.#recordOf(name) + MODIFIED.level, true);
    }
    modifierLeft(name) {
        return this.#entities.memory.view.getFloat32(this.#recordOf(name) + MODIFIED.left, true);
    }
    #recordOf(name) {
        const { modifiers } = this.#entities;
        if (!modifiers)
            throw new Error('to read modifiers, list bridge.Modifiers{} among the Go client\'s plugins');
        const index = modifiers.get(name);
        if (index === undefined)
            throw unknownName('modifier', name, modifiers.keys());
        return this.alive ? this.modified + index * MODIFIED.size : 0;
    }
}
/**
 * Keeps an object for each of Go's rows.
 * @internal
 */
export class Entities {
    memory;
    list = [];
    byId = new Map();
    own;
    /** The entities that have spawned or despawned since the game last called its listeners. */
    spawned = [];
    despawned = [];
    components;
    modifiers;
    #bySlot = [];
    #kinds;
    #reading = 0;
    constructor(memory, schema) {
        this.memory = memory;
        this.components = new Map(schema.components.map(({ name, shape }, index) => [name, { index, View: View.classOf(memory, shape, false) }]));
        this.modifiers = schema.modifiers && new Map(schema.modifiers.map((name, index) => [name, index]));
        this.#kinds = schema.kinds;
    }
    /** Returns the entity whose key is at an address, even if it has just despawned. */
    at(address) {
        const slot = this.memory.view.getUint32(address, true), generation = this.memory.view.getUint32(address + 4, true);
        const row = this.#bySlot[slot];
        if (row?.generation === generation)
            return row;
        for (let i = 0; i < this.despawned.length; i++) {
            const gone = this.despawned[i];
            if (gone.slot === slot && gone.generation === generation)
                return gone;
        }
        return undefined;
    }
    /** Brings the list up to date with the exchange at an address. */
    read(exchange) {
        const { view } = this.memory, { list } = this, reading = (this.#reading = (this.#reading + 1) & 0xffffff);
        const rows = addressAt(view, exchange + EXCHANGE.rows), count = lengthAt(view, exchange + EXCHANGE.rows);
        const tables = addressAt(view, exchange + EXCHANGE.addresses), tableSize = this.components.size * POINTER_SIZE;
        const modified = addressAt(view, exchange + EXCHANGE.modified), modifiedSize = (this.modifiers?.size ?? 0) * MODIFIED.size;
        const before = list.length;
        let kept = 0;
        this.own = undefined;
        for (let i = 0; i < count; i++) {
            const at = rows + i * ROW.size, slot = view.getUint32(at + ROW.key, true), generation = view.getUint32(at + ROW.key + 4, true);
            let row = this.#bySlot[slot];
            if (row !== undefined && row.generation === generation)
                kept++;
            else
                row = this.#add(slot, generation);
            const id = view.getUint32(at + ROW.id, true);
            if (id !== row.id)
                this.#identify(row, id);
            row.seen = reading;
            row.table = tables + i * tableSize;
            row.modified = modified + i * modifiedSize;
            row.position.read(view, at + ROW.position);
            row.yaw = view.getFloat64(at + ROW.yaw, true);
            row.kind = this.#kinds[view.getUint8(at + ROW.kind)];
            row.isCharacter = view.getUint8(at + ROW.isCharacter) !== 0;
            row.own = view.getUint8(at + ROW.isOwn) !== 0;
            if (row.own)
                this.own = row;
        }
        if (kept < before)
            this.#sweep();
    }
    #add(slot, generation) {
        const row = (this.#bySlot[slot] = new Row(this, slot, generation));
        this.list.push(row);
        this.spawned.push(row);
        return row;
    }
    #identify(row, id) {
        if (this.byId.get(row.id) === row)
            this.byId.delete(row.id);
        if (id)
            this.byId.set(id, row);
        row.id = id;
    }
    /** Removes the entities that the last read did not find, and keeps the order of the rest. */
    #sweep() {
        let kept = 0;
        for (const row of this.list) {
            if (row.seen === this.#reading) {
                this.list[kept++] = row;
                continue;
            }
            row.alive = row.own = false;
            row.table = 0;
            if (this.#bySlot[row.slot] === row)
                this.#bySlot[row.slot] = undefined;
            if (this.byId.get(row.id) === row)
                this.byId.delete(row.id);
            this.despawned.push(row);
        }
        this.list.length = kept;
    }
}
