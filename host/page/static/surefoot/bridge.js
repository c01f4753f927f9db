// Calls into the Go client. host/bridge/bridge.go is the other side.
import { EXCHANGE, LAYOUT_VERSION, OP, RESULT } from './layout.js';
import { unknownName } from './entity.js';
import { addressAt, pack, readText, readValue } from './values.js';
export class Bridge {
    exchange;
    memory;
    schema;
    /** Is called when the Go program crashes. */
    onCrash = () => { };
    #enter;
    /** exchange is the address of Go's exchange. */
    constructor(program, exchange) {
        this.exchange = exchange;
        const count = program.exports.surefoot_count_callback;
        program.aroundCallbacks((change) => this.#isBusy() && count(change));
        this.memory = program.memory;
        this.#enter = program.exports.surefoot_call;
        this.schema = JSON.parse(readText(this.memory.view, exchange + EXCHANGE.schema));
        if (this.schema.version !== LAYOUT_VERSION) {
            throw new Error('the Go client and the package @surefoot-go/client are from different versions of Surefoot');
        }
    }
    /** Runs a program until its bridge is ready. */
    static async start(program) {
        if (!program.exports.surefoot_call)
            throw new Error('the Go client\'s main function does not call bridge.Run');
        let ended;
        const exchange = await new Promise((resolve, reject) => {
            ended = program.run('SUREFOOT_BRIDGE', (failure, address) => (failure ? reject(new Error(failure)) : resolve(address)));
            ended.then(() => reject(new Error('the Go client ended before it was ready: the browser\'s console may say why')), reject);
        });
        program.forgetCallback(); // or a closed game's memory would never be freed
        const bridge = new Bridge(program, exchange), crash = () => bridge.onCrash();
        ended.then(crash, crash);
        return bridge;
    }
    #isBusy() {
        return this.memory.view.getUint8(this.exchange + EXCHANGE.isBusy) !== 0;
    }
    /** The address of the arguments for the next call. */
    get args() {
        return this.exchange + EXCHANGE.args;
    }
    /** The error of the last call that failed. */
    get failure() {
        return readText(this.memory.view, this.exchange + EXCHANGE.failure);
    }
    /** Returns the bits of RESULT. */
    call(op) {
        if (this.#isBusy())
            throw new Error('the game cannot be called from JavaScript that its Go client is calling');
        try {
            const result = this.#enter(op);
            if (!this.#isBusy())
                return result;
            throw new Error('the Go client has panicked, or has waited for a timer or the browser outside a goroutine of its own');
        }
        catch (error) {
            this.onCrash();
            throw error;
        }
    }
    has(role, name) {
        return this.schema.commands.some((command) => command.role === role && command.name === name);
    }
    /** Runs a command, and returns its reply if it has one. */
    command(role, name, value) {
        const { commands } = this.schema, index = commands.findIndex((command) => command.role === role && command.name === name);
        const command = commands[index];
        if (!command)
            throw unknownName(role, name, commands.filter((other) => other.role === role).map((other) => other.name));
        const request = pack(command.shape, value, name);
        this.memory.view.setFloat64(this.args, request.length, true);
        this.call(OP.reserve);
        new Uint8Array(this.memory.view.buffer).set(request, addressAt(this.memory.view, this.exchange + EXCHANGE.request));
        if (this.call(OP.command + index) & RESULT.failed)
            throw new Error(this.failure);
        return command.reply && readValue(this.memory.view, { kind: 'ptr', size: 0, elem: command.reply }, this.exchange + EXCHANGE.reply);
    }
}
