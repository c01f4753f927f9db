import { type Entity } from './entity.js';
import type { Body, Box, BuiltInEvents, GameTypes, Hit, Hotbar, JoinOptions, Level, Lines, Mesh, Stats, Status, UnknownTypes, Vec3 } from './types.js';
type Events<T extends GameTypes> = BuiltInEvents & Omit<T['events'], keyof BuiltInEvents>;
/** The entity that an event is about. Some events are always about one. */
type Subject<T extends GameTypes, N> = N extends 'spawn' | 'despawn' ? Entity<T> : Entity<T> | undefined;
/** A running Go client. connect makes one. */
export declare class Game<T extends GameTypes = UnknownTypes> {
    #private;
    /**
     * The player's input, by Go type. Each value holds until it is changed, except that a move clears a press.
     * The objects are live and can be kept. While there is no character, what is written is dropped.
     */
    readonly input: Readonly<T['input']>;
    /** Every entity, oldest first. It is always the same array. */
    readonly entities: readonly Entity<T>[];
    /** The poses of the bodies of level(), in the same order. It is always the same array. */
    readonly bodies: readonly Body[];
    readonly stats: Stats;
    /**
     * Runs when the page has not called update for 60 ms, as in a hidden tab. Replace it
     * to do more, and call update from it. In a hidden tab, update centres the stick.
     */
    onLateFrame: () => void;
    /** The player's own character, while there is one. */
    get me(): Entity<T> | undefined;
    get status(): Status;
    /** The length of the last frame, in seconds. */
    get dt(): number;
    /** Returns the entity with a network id, if this client has it. */
    entity(id: number): Entity<T> | undefined;
    /** Returns the name of the kind of modifier that an event gives by number, as modifier.Added does. */
    modifierName(id: number): T['modifier'] | undefined;
    /** Returns the player's abilities and resources as they are now, in new objects. The Go client must list bridge.Abilities{}. */
    hotbar(): Hotbar;
    /** Returns the name of the ability that an event or ability.Casting gives by number. The Go client must list bridge.Abilities{}. */
    abilityName(id: number): string | undefined;
    /** Runs a frame, and then calls listeners. Call it after writing input and before drawing. now is as requestAnimationFrame gives it. */
    update(now?: number): void;
    /** Listens for an event or a received message. It returns a function that stops listening. */
    on<N extends keyof Events<T> & string>(name: N, listener: (event: Events<T>[N], entity: Subject<T, N>) => void): () => void;
    /** Listens for the player's own predicted events that a correction has taken back. */
    onRetracted<N extends keyof T['events'] & string>(name: N, listener: (event: T['events'][N], entity: Entity<T> | undefined) => void): () => void;
    /** Sends the server a message. It throws if that cannot be done, as before the client has joined. */
    send<N extends keyof T['messages'] & string>(name: N, message: T['messages'][N]): void;
    /** Runs a function that the Go client has declared with bridge.Command, and throws its error. */
    call<N extends keyof T['commands'] & string>(name: N, command: T['commands'][N]): void;
    /** Returns the first surface of the level or of scenery along a ray. With a radius it sweeps a ball, as for a camera. */
    ray(origin: Vec3, direction: Vec3, length: number, radius?: number): Hit<Entity<T>> | undefined;
    /** Works as ray does, but also hits other characters where they are drawn. Use it for a crosshair: only the server decides a hit. */
    shoot(origin: Vec3, direction: Vec3, length: number, radius?: number): Hit<Entity<T>> | undefined;
    /** Returns a copy of the level in play. A box limits solid to the triangles near it. */
    level(within?: Box): Level;
    /** Returns a copy of the triangles of a piece of scenery, in its own space. It is undefined for a ball, a zone and any other entity. */
    meshOf(entity: Entity<T>): Mesh | undefined;
    /** Returns lines that show what movement sees near a place. The Go client must list bridge.DebugLines{}. */
    debugLines(around: Vec3, metres: number): Lines;
    /** Leaves any server and joins one. From then on the client dials again whenever it loses the connection. */
    join(options?: JoinOptions): void;
    /** Changes where and how the client next dials, as to renew a token. */
    configure(options: JoinOptions): void;
    /** Says goodbye to the server, and stops dialling. */
    leave(): void;
    /** Leaves, and stops the game for good. */
    close(): void;
}
export {};
