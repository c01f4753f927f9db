export declare const LAYOUT_VERSION = 1;
/** Offsets in bytes. A slice or a string is its address, and then its length 8 bytes on. */
export declare const EXCHANGE: {
    readonly schema: 0;
    readonly args: 16;
    readonly stats: 88;
    readonly hit: 144;
    readonly rows: 224;
    readonly addresses: 248;
    readonly inputAddresses: 272;
    readonly modified: 296;
    readonly bodies: 320;
    readonly events: 344;
    readonly request: 368;
    readonly reply: 392;
    readonly failure: 400;
    readonly isBusy: 416;
};
export declare const ROW: {
    readonly position: 0;
    readonly yaw: 24;
    readonly key: 32;
    readonly id: 40;
    readonly kind: 44;
    readonly isCharacter: 45;
    readonly isOwn: 46;
    readonly size: 48;
};
export declare const BODY: {
    readonly position: 0;
    readonly yaw: 24;
    readonly isOn: 32;
    readonly size: 40;
};
export declare const EVENT: {
    readonly value: 0;
    readonly who: 8;
    readonly topic: 16;
    readonly isRetracted: 18;
    readonly size: 24;
};
export declare const HIT: {
    readonly point: 0;
    readonly normal: 24;
    readonly distance: 48;
    readonly entity: 56;
    readonly material: 64;
};
export declare const MODIFIED: {
    readonly level: 0;
    readonly left: 4;
    readonly size: 8;
};
/** The offsets of the float64s in the exchange's stats, and in its args for an update and for a ray. */
export declare const STATS: {
    readonly rtt: 0;
    readonly corrections: 8;
    readonly moves: 16;
    readonly bytesIn: 24;
    readonly bytesOut: 32;
    readonly time: 40;
    readonly stalled: 48;
};
export declare const UPDATE_ARGS: {
    readonly seconds: 0;
    readonly isHidden: 8;
};
export declare const RAY_ARGS: {
    readonly origin: 0;
    readonly direction: 24;
    readonly length: 48;
    readonly radius: 56;
    readonly hitsCharacters: 64;
};
export declare const POINTER_SIZE = 8;
/** The operations of Bridge.call. A command's operation is OP.command plus its index in the schema. */
export declare const OP: {
    readonly update: 0;
    readonly ray: 1;
    readonly reserve: 2;
    readonly command: 3;
};
/** The bits of Bridge.call's result that a page reads. */
export declare const RESULT: {
    readonly failed: 1;
    readonly found: 2;
};
export type ScalarKind = 'bool' | 'duration' | 'float32' | 'float64' | 'int' | 'int8' | 'int16' | 'int32' | 'int64' | 'uint' | 'uint8' | 'uint16' | 'uint32' | 'uint64';
/** The memory layout of a Go type. */
export type Shape = {
    size: number;
} & ({
    kind: ScalarKind;
} | {
    kind: 'string';
} | {
    kind: 'struct';
    fields: Field[];
} | {
    kind: 'array';
    elem: Shape;
    length: number;
} | {
    kind: 'slice';
    elem: Shape;
} | {
    kind: 'ptr';
    elem: Shape;
});
export interface Named {
    name: string;
    shape: Shape;
}
export interface Field extends Named {
    offset: number;
    press?: boolean;
    /** Says that a nil slice is undefined. */
    optional?: boolean;
}
export type Role = 'builtIn' | 'command' | 'message';
export interface Schema {
    version: number;
    components: Named[];
    inputs: Named[];
    topics: Named[];
    kinds: string[];
    commands: (Named & {
        role: Role;
        reply?: Shape;
    })[];
    /** modifiers and modifierIds are present only if the client lists bridge.Modifiers. */
    modifiers?: string[];
    modifierIds?: number[];
}
