// The entities of a frame.

import { EXCHANGE, MODIFIED, POINTER_SIZE, ROW, type Schema } from './layout.js';
import type { GameTypes, UnknownTypes, Vec3 } from './types.js';
import { addressAt, lengthAt } from './values.js';
import { type Memory, Point, UNSET_FLOAT, View, type ViewClass } from './view.js';

/** A character, a piece of scenery, or anything else that is replicated. It is the same object for as long as it lives. */
export interface Entity<T extends GameTypes = UnknownTypes> {
  /** Its network id, by which events and messages name it. It is 0 for an entity that only this client has. */
  readonly id: number;
  /** False once it has despawned. */
  readonly alive: boolean;
  /** Says that it is the player's own character. */
  readonly own: boolean;
  readonly isCharacter: boolean;
  /** A character's kind. The default kind is "". */
  readonly kind: T['kind'];
  /** Where to draw it: a character's feet, the origin of a piece of scenery, or a replicated field that is tagged position. */
  readonly position: Vec3;
  /** In degrees. 0 faces -Z, and positive turns left. */
  readonly yaw: number;
  /** Returns a component, or undefined if the entity lacks it. The object is live: it always reads the newest frame. */
  get<N extends keyof T['components'] & string>(name: N): T['components'][N] | undefined;
  /** Returns the level of a kind of modifier, or 0. The Go client must list bridge.Modifiers{}. */
  modifier(name: T['modifier']): number;
  /** Returns the seconds left of a kind of modifier. That is Infinity if it has no end in sight, and 0 if the entity lacks it. */
  modifierLeft(name: T['modifier']): number;
}

/** Returns an error for a name that the Go client does not have. */
export function unknownName(what: string, name: string, known: Iterable<string>): RangeError {
  return new RangeError(`the Go client has no ${what} "${name}". It has: ${[...known].join(', ') || 'none'}`);
}

/** @internal */
export class Row<T extends GameTypes> implements Entity<T> {
  id = 0;
  alive = true;
  own = false;
  isCharacter = false;
  kind = '';
  readonly position = new Point();
  yaw = UNSET_FLOAT;
  /** The addresses of its components' pointers and of its modifiers. */
  table = 0;
  modified = 0;
  /** The number of the last Entities.read that found this entity. */
  seen = 0;
  readonly #entities: Entities<T>;
  readonly #views: (View | undefined)[] = [];

  constructor(entities: Entities<T>, readonly slot: number, readonly generation: number) {
    this.#entities = entities;
  }

  get<N extends keyof T['components'] & string>(name: N): T['components'][N] | undefined {
    const { components, memory } = this.#entities, type = components.get(name);
    if (!type) throw unknownName('component', name, components.keys());
    const column = type.index * POINTER_SIZE;
    if (!addressAt(memory.view, this.table + column)) return undefined;
    return (this.#views[type.index] ??= new type.View(this, column, 0)) as T['components'][N];
  }

  modifier(name: string): number {
    return this.#entities.memory.view.getInt32(this.#recordOf(name) + MODIFIED.level, true);
  }

  modifierLeft(name: string): number {
    return this.#entities.memory.view.getFloat32(this.#recordOf(name) + MODIFIED.left, true);
  }

  #recordOf(name: string): number {
    const { modifiers } = this.#entities;
    if (!modifiers) throw new Error('to read modifiers, list bridge.Modifiers{} among the Go client\'s plugins');
    const index = modifiers.get(name);
    if (index === undefined) throw unknownName('modifier', name, modifiers.keys());
    return this.alive ? this.modified + index * MODIFIED.size : 0;
  }
}

/**
 * Keeps an object for each of Go's rows.
 * @internal
 */
export class Entities<T extends GameTypes> {
  readonly list: Row<T>[] = [];
  readonly byId = new Map<number, Row<T>>();
  own: Row<T> | undefined;
  /** The entities that have spawned or despawned since the game last called its listeners. */
  spawned: Row<T>[] = [];
  despawned: Row<T>[] = [];
  readonly components: Map<string, { index: number; View: ViewClass }>;
  readonly modifiers: Map<string, number> | undefined;
  readonly #bySlot: (Row<T> | undefined)[] = [];
  readonly #kinds: string[];
  #reading = 0;

  constructor(readonly memory: Memory, schema: Schema) {
    this.components = new Map(schema.components.map(({ name, shape }, index) => [name, { index, View: View.classOf(memory, shape, false) }]));
    this.modifiers = schema.modifiers && new Map(schema.modifiers.map((name, index) => [name, index]));
    this.#kinds = schema.kinds;
  }

  /** Returns the entity whose key is at an address, even if it has just despawned. */
  at(address: number): Row<T> | undefined {
    const slot = this.memory.view.getUint32(address, true), generation = this.memory.view.getUint32(address + 4, true);
    const row = this.#bySlot[slot];
    if (row?.generation === generation) return row;
    for (let i = 0; i < this.despawned.length; i++) {
      const gone = this.despawned[i]!;
      if (gone.slot === slot && gone.generation === generation) return gone;
    }
    return undefined;
  }

  /** Brings the list up to date with the exchange at an address. */
  read(exchange: number): void {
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
      if (row !== undefined && row.generation === generation) kept++;
      else row = this.#add(slot, generation);
      const id = view.getUint32(at + ROW.id, true);
      if (id !== row.id) this.#identify(row, id);
      row.seen = reading;
      row.table = tables + i * tableSize;
      row.modified = modified + i * modifiedSize;
      row.position.read(view, at + ROW.position);
      row.yaw = view.getFloat64(at + ROW.yaw, true);
      row.kind = this.#kinds[view.getUint8(at + ROW.kind)]!;
      row.isCharacter = view.getUint8(at + ROW.isCharacter) !== 0;
      row.own = view.getUint8(at + ROW.isOwn) !== 0;
      if (row.own) this.own = row;
    }
    if (kept < before) this.#sweep();
  }

  #add(slot: number, generation: number): Row<T> {
    const row = (this.#bySlot[slot] = new Row(this, slot, generation));
    this.list.push(row);
    this.spawned.push(row);
    return row;
  }

  #identify(row: Row<T>, id: number): void {
    if (this.byId.get(row.id) === row) this.byId.delete(row.id);
    if (id) this.byId.set(id, row);
    row.id = id;
  }

  /** Removes the entities that the last read did not find, and keeps the order of the rest. */
  #sweep(): void {
    let kept = 0;
    for (const row of this.list) {
      if (row.seen === this.#reading) {
        this.list[kept++] = row;
        continue;
      }
      row.alive = row.own = false;
      row.table = 0;
      if (this.#bySlot[row.slot] === row) this.#bySlot[row.slot] = undefined;
      if (this.byId.get(row.id) === row) this.byId.delete(row.id);
      this.despawned.push(row);
    }
    this.list.length = kept;
  }
}
