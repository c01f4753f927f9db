// Where things are in the Go client's memory. host/bridge/exchange.go is the other side, and a test there compares the two.
export const LAYOUT_VERSION = 1;
/** Offsets in bytes. A slice or a string is its address, and then its length 8 bytes on. */
export const EXCHANGE = {
    schema: 0, args: 16, stats: 88, hit: 144, rows: 224, addresses: 248, inputAddresses: 272,
    modified: 296, bodies: 320, events: 344, request: 368, reply: 392, failure: 400, isBusy: 416,
};
export const ROW = { position: 0, yaw: 24, key: 32, id: 40, kind: 44, isCharacter: 45, isOwn: 46, size: 48 };
export const BODY = { position: 0, yaw: 24, isOn: 32, size: 40 };
export const EVENT = { value: 0, who: 8, topic: 16, isRetracted: 18, size: 24 };
export const HIT = { point: 0, normal: 24, distance: 48, entity: 56, material: 64 };
export const MODIFIED = { level: 0, left: 4, size: 8 };
/** The offsets of the float64s in the exchange's stats, and in its args for an update and for a ray. */
export const STATS = { rtt: 0, corrections: 8, moves: 16, bytesIn: 24, bytesOut: 32, time: 40, stalled: 48 };
export const UPDATE_ARGS = { seconds: 0, isHidden: 8 };
export const RAY_ARGS = { origin: 0, direction: 24, length: 48, radius: 56, hitsCharacters: 64 };
export const POINTER_SIZE = 8;
/** The operations of Bridge.call. A command's operation is OP.command plus its index in the schema. */
export const OP = { update: 0, ray: 1, reserve: 2, command: 3 };
/** The bits of Bridge.call's result that a page reads. */
export const RESULT = { failed: 1, found: 2 };
