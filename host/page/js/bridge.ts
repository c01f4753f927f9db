// Calls into the Go client. host/bridge/bridge.go is the other side.

import { EXCHANGE, LAYOUT_VERSION, OP, RESULT, type Role, type Schema } from './layout.js';
import { unknownName } from './entity.js';
import type { Program } from './program.js';
import { addressAt, pack, readText, readValue } from './values.js';
import type { Memory } from './view.js';

export class Bridge {
  readonly memory: Memory;
  readonly schema: Schema;
  readonly #enter: (op: number) => number;

  private constructor(
    program: Program,
    /** The address of Go's exchange. */
    readonly exchange: number,
    /** Lets Go's other goroutines run. */
    readonly runGoroutines: () => void,
    /** Settles if the Go program ends, which only a crash makes it do. */
    readonly ended: Promise<void>,
  ) {
    this.memory = program.memory;
    this.#enter = program.exports.surefoot_call as (op: number) => number;
    this.schema = JSON.parse(readText(this.memory.view, exchange + EXCHANGE.schema)) as Schema;
    if (this.schema.version !== LAYOUT_VERSION) {
      throw new Error('the Go client and the package @surefoot-go/client are from different versions of Surefoot');
    }
  }

  /** Runs a program until its bridge is ready. */
  static async start(program: Program): Promise<Bridge> {
    if (!program.exports.surefoot_call) throw new Error('the Go client\'s main function does not call bridge.Run');
    let ended!: Promise<void>;
    const [exchange, runGoroutines] = await new Promise<[number, () => void]>((resolve, reject) => {
      ended = program.run('SUREFOOT_BRIDGE', (failure: string, ...ready: [number, () => void]) => (failure ? reject(new Error(failure)) : resolve(ready)));
      ended.then(() => reject(new Error('the Go client ended before it was ready: the browser\'s console may say why')), reject);
    });
    return new Bridge(program, exchange, runGoroutines, ended);
  }

  /** The address of the arguments of call. */
  get args(): number {
    return this.exchange + EXCHANGE.args;
  }

  /** The error of the last call that failed. */
  get failure(): string {
    return readText(this.memory.view, this.exchange + EXCHANGE.failure);
  }

  /** Returns the bits of RESULT. */
  call(op: number): number {
    const result = this.#enter(op);
    if (result & RESULT.hasWork) this.runGoroutines();
    return result;
  }

  has(role: Role, name: string): boolean {
    return this.schema.commands.some((command) => command.role === role && command.name === name);
  }

  /** Runs a command, and returns its reply if it has one. */
  command(role: Role, name: string, value: unknown): unknown {
    const { commands } = this.schema, index = commands.findIndex((command) => command.role === role && command.name === name);
    const command = commands[index];
    if (!command) throw unknownName(role, name, commands.filter((other) => other.role === role).map((other) => other.name));
    const request = pack(command.shape, value, name);
    this.memory.view.setFloat64(this.args, request.length, true);
    this.call(OP.reserve);
    new Uint8Array(this.memory.view.buffer).set(request, addressAt(this.memory.view, this.exchange + EXCHANGE.request));
    if (this.call(OP.command + index) & RESULT.failed) throw new Error(this.failure);
    return command.reply && readValue(this.memory.view, { kind: 'ptr', size: 0, elem: command.reply }, this.exchange + EXCHANGE.reply);
  }
}
