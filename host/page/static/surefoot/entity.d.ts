import type { GameTypes, UnknownTypes, Vec3 } from './types.js';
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
export declare function unknownName(what: string, name: string, known: Iterable<string>): RangeError;
