// The types that every game shares. host/bridge/builtin.go has the Go side of the events and the level.

/** What `go run ./client game.d.ts` writes for a game, as the interface Types. */
export interface GameTypes {
  input: object;
  components: object;
  events: object;
  messages: object;
  commands: object;
  kind: string;
  modifier: string;
}

/** The types of a game that has generated none. */
export interface UnknownTypes extends GameTypes {
  input: Record<string, Record<string, unknown>>;
  components: Record<string, Readonly<Record<string, unknown>>>;
  events: Record<string, unknown>;
  messages: Record<string, unknown>;
  commands: Record<string, unknown>;
}

/** A point or a direction, in metres, with +Y up. */
export interface Vec3 {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

/** An axis-aligned box. */
export interface Box {
  readonly min: Vec3;
  readonly max: Vec3;
}

/** What to tell the player in place of the game. With no title, there is nothing to tell. */
export interface Notice {
  title: string;
  detail?: string;
  /** From 0 to 1, while the client is built or downloaded. */
  progress?: number;
  /** Says that the client will not try again by itself, so the player should be offered a reload. */
  reload?: boolean;
}

/** The client keeps dialling in every state but offline, playing, kicked and outdated. */
export type State = 'offline' | 'connecting' | 'playing' | 'lost' | 'unreachable' | 'full' | 'draining' | 'refused' | 'kicked' | 'outdated';

/** The state of the client's connection to its server. */
export interface Status {
  readonly state: State;
  /** The title and the detail are for the player. Both are empty while playing or offline. */
  readonly title: string;
  readonly detail: string;
  /** The error behind the state, for a log. */
  readonly cause: string;
  /** "webtransport" or "websocket", while playing. */
  readonly transport: string;
}

/** The player's character was rewound to the server's state. */
export interface Correction {
  from: Vec3;
  to: Vec3;
  causes: string;
  differences: { field: string; owner: string; server: string }[];
}

/** The events that every game has. */
export interface BuiltInEvents {
  /** An entity has joined game.entities. */
  spawn: Record<never, never>;
  /** An entity has left game.entities. It keeps its id and its last pose, and has no components. */
  despawn: Record<never, never>;
  /** The player has been given a character, or has respawned. The input has been reset, with the view set. */
  possess: Record<never, never>;
  /** The player no longer controls the character. */
  release: Record<never, never>;
  /** Another level is in play. */
  level: { name: string };
  status: Status;
  correction: Correction;
  /** The server has sent the player to another server, and the client holds the ticket. Follow with game.join({ server: address }). */
  moved: { address: string };
  /** A Go system returned an error. With no listener, it goes to the console. */
  error: { message: string };
}

/** Where and how to join. What is left out stays as it was. */
export interface JoinOptions {
  /** The server's address. By default it is the page's origin. */
  server?: string;
  /** What the server's Admit is given. */
  token?: string;
  transport?: 'auto' | 'webtransport' | 'websocket';
  /** Simulates a bad network. The times are in milliseconds, and loss is from 0 to 1. */
  lag?: { rtt?: number; jitter?: number; loss?: number };
}

/** The statistics of the current or last connection. */
export interface Stats {
  /** The round trip, in milliseconds. */
  readonly rtt: number;
  readonly corrections: number;
  readonly moves: number;
  readonly bytesIn: number;
  readonly bytesOut: number;
  /** The world time at which platforms are drawn, in seconds. */
  readonly time: number;
  /** Says that the server is late to acknowledge moves. */
  readonly stalled: boolean;
}

/** The player's abilities and resources, each in order of name. Both are empty while the player has no character. */
export interface Hotbar {
  abilities: {
    name: string;
    charges: number;
    maxCharges: number;
    /** The seconds until the next charge is back, and how far it has come back, from 0 to 1. */
    left: number;
    progress: number;
    /** Why the ability cannot start. Obstacles that only a move can detect, such as a stun, are left out. */
    obstacle: 'usable' | 'unavailable' | 'recharging' | 'busy' | 'unaffordable';
  }[];
  resources: { name: string; amount: number; max: number }[];
}

/** Triangles by material, as nine numbers each. */
export type Mesh = { material: string; positions: Float32Array }[];

/** The parts of the level that do not change during play. */
export interface Level {
  solid: Mesh;
  /** Platforms and doors, each in its own space. game.bodies has their poses. */
  bodies: { name: string; mesh: Mesh }[];
  water: Box[];
  /** shape is 0 for a box, 1 for a sphere and 2 for a cylinder. The position of a zone that has a path is in the path's space. */
  zones: { name: string; shape: number; size: Vec3; position: Vec3; yaw: number; water: boolean; tag: number }[];
}

/** Where to draw one of the level's bodies. */
export interface Body {
  readonly position: Vec3;
  /** In degrees. Positive turns left. */
  readonly yaw: number;
  /** False for an open door. */
  readonly on: boolean;
}

/** What a ray hit. The next ray overwrites it. */
export interface Hit<E> {
  readonly point: Vec3;
  readonly normal: Vec3;
  readonly distance: number;
  readonly material: string;
  /** The character or the piece of scenery, if it was one. */
  readonly entity: E | undefined;
}

/** Three numbers for each end of each line, as three.js's LineSegments takes them. */
export interface Lines {
  positions: Float32Array;
  colors: Float32Array;
}
