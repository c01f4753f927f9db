// The game as a page sees it.
import { Entities, unknownName } from './entity.js';
import { BODY, EVENT, EXCHANGE, HIT, OP, POINTER_SIZE, RAY_ARGS, RESULT, STATS, UPDATE_ARGS } from './layout.js';
import { STOPPED, noticeFor } from './notice.js';
import { watchTab } from './tab.js';
import { addressAt, lengthAt, readText, readValue } from './values.js';
import { Point, UNSET_FLOAT, View } from './view.js';
/** How long the page may run no frame before the game runs one by itself. */
const LATE_FRAME_MS = 60;
/** A running Go client. connect makes one. */
export class Game {
    /**
     * The player's input, by Go type. Each value holds until it is changed, except that a move clears a press.
     * The objects are live and can be kept. While there is no character, what is written is dropped.
     */
    input;
    /** Every entity, oldest first. It is always the same array. */
    entities;
    /** The poses of the bodies of level(), in the same order. It is always the same array. */
    bodies;
    stats;
    /**
     * Runs when the page has not called update for 60 ms, as in a hidden tab. Replace it
     * to do more, and call update from it. In a hidden tab, update centres the stick.
     */
    onLateFrame = () => this.update();
    #bridge;
    #entities;
    #inputs = { table: 0 };
    #bodies = [];
    #stats = {
        rtt: UNSET_FLOAT, corrections: UNSET_FLOAT, moves: UNSET_FLOAT, bytesIn: UNSET_FLOAT, bytesOut: UNSET_FLOAT, time: UNSET_FLOAT, stalled: false,
    };
    #hit;
    #topics = new Map();
    #notify;
    #stopWatching;
    /** The time of the last frame in milliseconds, and its length in seconds. Neither starts whole: see UNSET_FLOAT. */
    #clock = { last: performance.now() + 0.001, dt: UNSET_FLOAT };
    #status = { state: 'offline', title: '', detail: '', cause: '', transport: '' };
    #isStopped = false;
    /** @internal */
    constructor(bridge, notify) {
        const { schema, memory, exchange } = bridge, entities = new Entities(memory, schema);
        this.#bridge = bridge;
        this.#notify = notify;
        this.#entities = entities;
        this.#clock.dt = 0;
        this.entities = entities.list;
        this.bodies = this.#bodies;
        this.stats = this.#stats;
        const views = schema.inputs.map(({ name, shape }, i) => [name, new (View.classOf(memory, shape, true))(this.#inputs, i * POINTER_SIZE, 0)]);
        this.input = Object.freeze(Object.fromEntries(views));
        this.#hit = {
            point: new Point(), normal: new Point(), distance: UNSET_FLOAT,
            get material() { return readText(memory.view, exchange + EXCHANGE.hit + HIT.material); },
            get entity() { return entities.at(exchange + EXCHANGE.hit + HIT.entity); },
        };
        for (const name of ['spawn', 'despawn', 'error', ...schema.topics.map((topic) => topic.name)])
            this.#topics.set(name, { heard: [], retracted: [] });
        this.on('status', (status) => {
            this.#status = status;
            notify(noticeFor(status));
        });
        this.#read();
        this.#stopWatching = watchTab({
            tick: () => performance.now() - this.#clock.last > LATE_FRAME_MS && this.onLateFrame(),
            leave: () => this.leave(),
            suspend: () => this.#command('builtIn', 'suspend'),
            resume: () => this.#command('builtIn', 'resume'),
        });
        bridge.onCrash = () => this.#stop(STOPPED);
    }
    /** The player's own character, while there is one. */
    get me() {
        return this.#entities.own;
    }
    get status() {
        return this.#status;
    }
    /** The length of the last frame, in seconds. */
    get dt() {
        return this.#clock.dt;
    }
    /** Returns the entity with a network id, if this client has it. */
    entity(id) {
        return this.#entities.byId.get(id);
    }
    /** Returns the name of the kind of modifier that an event gives by number, as modifier.Added does. */
    modifierName(id) {
        const { modifiers, modifierIds } = this.#bridge.schema;
        return modifiers?.[modifierIds.indexOf(id)];
    }
    /** Returns the player's abilities and resources as they are now, in new objects. The Go client must list bridge.Abilities{}. */
    hotbar() {
        return this.#askAbilities('readHotbar', {});
    }
    /** Returns the name of the ability that an event or ability.Casting gives by number. The Go client must list bridge.Abilities{}. */
    abilityName(id) {
        return this.#askAbilities('readAbilityName', id) ?? undefined;
    }
    #askAbilities(query, request) {
        if (!this.#bridge.has('builtIn', query))
            throw new Error('to read abilities, list bridge.Abilities{} among the Go client\'s plugins');
        return this.#command('builtIn', query, request);
    }
    /** Runs a frame, and then calls listeners. Call it after writing input and before drawing. now is as requestAnimationFrame gives it. */
    update(now = performance.now()) {
        if (this.#isStopped)
            return;
        if (!Number.isFinite(now))
            throw new TypeError(`update was given ${now}, and takes a time as performance.now() gives it`);
        const bridge = this.#bridge, clock = this.#clock;
        clock.dt = Math.max(0, now - clock.last) / 1000;
        clock.last = Math.max(clock.last, now);
        bridge.memory.view.setFloat64(bridge.args + UPDATE_ARGS.seconds, clock.dt, true);
        bridge.memory.view.setFloat64(bridge.args + UPDATE_ARGS.isHidden, document.hidden ? 1 : 0, true);
        const result = bridge.call(OP.update);
        this.#read();
        const { spawned, despawned } = this.#entities;
        if (result & RESULT.failed || spawned.length > 0 || despawned.length > 0 || lengthAt(bridge.memory.view, bridge.exchange + EXCHANGE.events) > 0) {
            this.#deliver(result & RESULT.failed ? bridge.failure : '');
        }
    }
    /** Listens for an event or a received message. It returns a function that stops listening. */
    on(name, listener) {
        return this.#listen(name, 'heard', listener);
    }
    /** Listens for the player's own predicted events that a correction has taken back. */
    onRetracted(name, listener) {
        return this.#listen(name, 'retracted', listener);
    }
    /** Sends the server a message. It throws if that cannot be done, as before the client has joined. */
    send(name, message) {
        this.#command('message', name, message);
    }
    /** Runs a function that the Go client has declared with bridge.Command, and throws its error. */
    call(name, command) {
        this.#command('command', name, command);
    }
    /** Returns the first surface of the level or of scenery along a ray. With a radius it sweeps a ball, as for a camera. */
    ray(origin, direction, length, radius = 0) {
        return this.#cast(origin, direction, length, radius, 0);
    }
    /** Works as ray does, but also hits other characters where they are drawn. Use it for a crosshair: only the server decides a hit. */
    shoot(origin, direction, length, radius = 0) {
        return this.#cast(origin, direction, length, radius, 1);
    }
    /** Returns a copy of the level in play. A box limits solid to the triangles near it. */
    level(within) {
        return this.#command('builtIn', 'readLevel', { within });
    }
    /** Returns a copy of the triangles of a piece of scenery, in its own space. It is undefined for a ball, a zone and any other entity. */
    meshOf(entity) {
        return this.#command('builtIn', 'readMesh', entity.alive ? entity.id : 0);
    }
    /** Returns lines that show what movement sees near a place. The Go client must list bridge.DebugLines{}. */
    debugLines(around, metres) {
        if (!this.#bridge.has('builtIn', 'readLines'))
            throw new Error('to get debug lines, list bridge.DebugLines{} among the Go client\'s plugins');
        return this.#command('builtIn', 'readLines', { around, metres });
    }
    /** Leaves any server and joins one. From then on the client dials again whenever it loses the connection. */
    join(options = {}) {
        this.configure(options);
        this.#command('builtIn', 'join');
    }
    /** Changes where and how the client next dials, as to renew a token. */
    configure(options) {
        this.#command('builtIn', 'configure', options);
    }
    /** Says goodbye to the server, and stops dialling. */
    leave() {
        if (!this.#isStopped)
            this.#command('builtIn', 'leave');
    }
    /** Leaves, and stops the game for good. */
    close() {
        this.leave();
        this.#stop({ title: '' });
    }
    #stop(notice) {
        if (this.#isStopped)
            return;
        this.#isStopped = true;
        this.#status = { state: 'offline', title: notice.title, detail: notice.detail ?? '', cause: '', transport: '' };
        this.#stopWatching();
        this.#notify(notice);
    }
    #command(role, name, value) {
        if (this.#isStopped)
            throw new Error('the game has stopped');
        try {
            return this.#bridge.command(role, name, value);
        }
        finally {
            if (role !== 'message' && !this.#isStopped)
                this.#read(); // a command may move components
        }
    }
    #listen(name, list, listener) {
        const topic = this.#topics.get(name);
        if (!topic)
            throw unknownName('event', name, this.#topics.keys());
        const entry = (event, entity) => listener(event, entity); // so that a function can listen twice
        topic[list] = [...topic[list], entry];
        return () => {
            topic[list] = topic[list].filter((other) => other !== entry);
        };
    }
    /** Takes the entities, the input's addresses, the bodies and the statistics from the exchange. */
    #read() {
        const { exchange, memory: { view } } = this.#bridge, bodies = this.#bodies, stats = this.#stats;
        this.#entities.read(exchange);
        this.#inputs.table = addressAt(view, exchange + EXCHANGE.inputAddresses);
        const count = lengthAt(view, exchange + EXCHANGE.bodies);
        if (bodies.length > count)
            bodies.length = count;
        for (let i = 0, at = addressAt(view, exchange + EXCHANGE.bodies); i < count; i++, at += BODY.size) {
            const body = (bodies[i] ??= { position: new Point(), yaw: UNSET_FLOAT, on: true });
            body.position.read(view, at + BODY.position);
            body.yaw = view.getFloat64(at + BODY.yaw, true);
            body.on = view.getUint8(at + BODY.isOn) !== 0;
        }
        const at = exchange + EXCHANGE.stats;
        stats.rtt = view.getFloat64(at + STATS.rtt, true);
        stats.corrections = view.getFloat64(at + STATS.corrections, true);
        stats.moves = view.getFloat64(at + STATS.moves, true);
        stats.bytesIn = view.getFloat64(at + STATS.bytesIn, true);
        stats.bytesOut = view.getFloat64(at + STATS.bytesOut, true);
        stats.time = view.getFloat64(at + STATS.time, true);
        stats.stalled = view.getFloat64(at + STATS.stalled, true) !== 0;
    }
    /** Copies all the frame's events before it calls any listener, since a listener may call into Go. */
    #deliver(failure) {
        const { exchange, schema, memory: { view } } = this.#bridge, entities = this.#entities;
        let deliveries;
        for (let i = 0; i < entities.spawned.length; i++)
            (deliveries ??= []).push([this.#topics.get('spawn').heard, {}, entities.spawned[i]]);
        const count = lengthAt(view, exchange + EXCHANGE.events);
        for (let i = 0, at = addressAt(view, exchange + EXCHANGE.events); i < count; i++, at += EVENT.size) {
            const { name, shape } = schema.topics[view.getUint16(at + EVENT.topic, true)], topic = this.#topics.get(name);
            const listeners = view.getUint8(at + EVENT.isRetracted) ? topic.retracted : topic.heard;
            if (listeners.length > 0)
                (deliveries ??= []).push([listeners, readValue(view, shape, addressAt(view, at + EVENT.value)), entities.at(at + EVENT.who)]);
        }
        for (let i = 0; i < entities.despawned.length; i++)
            (deliveries ??= []).push([this.#topics.get('despawn').heard, {}, entities.despawned[i]]);
        entities.spawned.length = entities.despawned.length = 0;
        if (failure) {
            const { heard } = this.#topics.get('error');
            if (heard.length > 0)
                (deliveries ??= []).push([heard, { message: failure }, undefined]);
            else
                console.error(failure);
        }
        deliveries?.forEach(callListeners);
    }
    #cast(origin, direction, length, radius, hitsCharacters) {
        if (this.#isStopped)
            return undefined;
        const bridge = this.#bridge, { args } = bridge, hit = this.#hit;
        let { view } = bridge.memory;
        writeVec3(view, args + RAY_ARGS.origin, origin);
        writeVec3(view, args + RAY_ARGS.direction, direction);
        view.setFloat64(args + RAY_ARGS.length, length, true);
        view.setFloat64(args + RAY_ARGS.radius, radius, true);
        view.setFloat64(args + RAY_ARGS.hitsCharacters, hitsCharacters, true);
        if (!(bridge.call(OP.ray) & RESULT.found))
            return undefined;
        view = bridge.memory.view;
        const at = bridge.exchange + EXCHANGE.hit;
        hit.point.read(view, at + HIT.point);
        hit.normal.read(view, at + HIT.normal);
        hit.distance = view.getFloat64(at + HIT.distance, true);
        return hit;
    }
}
function writeVec3(view, at, vector) {
    view.setFloat64(at, vector.x, true);
    view.setFloat64(at + 8, vector.y, true);
    view.setFloat64(at + 16, vector.z, true);
}
/** A listener that throws is reported, and the others still run. */
function callListeners([listeners, event, entity]) {
    for (const listener of listeners) {
        try {
            listener(event, entity);
        }
        catch (error) {
            reportError(error);
        }
    }
}
