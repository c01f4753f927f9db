// Runs a Go client.

import { download, type Source } from './download.js';
import { noticeFor } from './notice.js';
import { watchTab } from './tab.js';
import type { Notice, State } from './types.js';
import type { Memory } from './view.js';

/** The class that Go's wasm_exec.js defines. */
declare const Go: new () => {
  env: Record<string, string>;
  importObject: { gojs: Record<string, (sp: number) => void> };
  run(instance: WebAssembly.Instance): Promise<void>;
  /** Enters Go for a callback or a timer. */
  _resume(): void;
};

/** A Go client that is ready to run. */
export interface Program {
  readonly exports: WebAssembly.Exports;
  readonly memory: Memory;
  /** Runs the program until it ends. The program finds the callback's global name in the given environment variable. */
  run(variable: string, callback: (...args: never[]) => unknown): Promise<void>;
  /** Removes the callback's global name. */
  forgetCallback(): void;
  /** Calls count with 1 before each call of a js.Func, and with -1 after it. */
  aroundCallbacks(count: (change: number) => void): void;
}

export async function loadProgram(source: Source): Promise<Program> {
  const { module, script } = await download(source);
  await import(/* @vite-ignore */ /* webpackIgnore: true */ script.href);
  const go = new Go(), imports = go.importObject.gojs, onGrowth = imports['runtime.resetMemoryDataView']!;
  const currentView = () => new DataView((instance.exports.mem as WebAssembly.Memory).buffer);
  imports['runtime.resetMemoryDataView'] = (sp) => {
    onGrowth(sp);
    memory.view = currentView();
  };
  const instance = await WebAssembly.instantiate(module, go.importObject);
  const memory: Memory = { view: currentView() };
  const name = `surefoot${Math.random().toString(36).slice(2)}`, forgetCallback = () => void Reflect.deleteProperty(globalThis, name);
  return {
    exports: instance.exports,
    memory,
    run(variable, callback) {
      go.env[variable] = name;
      Object.defineProperty(globalThis, name, { value: callback, configurable: true });
      return go.run(instance).finally(forgetCallback);
    },
    forgetCallback,
    aroundCallbacks(count) {
      const resume = go._resume.bind(go);
      go._resume = () => {
        count(1);
        resume();
        count(-1);
      };
    },
  };
}

/** Runs a game that is all in Go, and settles when it ends. host/online/page_js.go is the other side. */
export async function runGoPage(folder: URL, report: (notice: Notice) => void): Promise<void> {
  const program = await loadProgram({ folder, report, name: document.title || 'the game' });
  const watches: (() => void)[] = [];
  const attach = (tick: (isHidden: boolean) => void, leave: () => void, suspend: () => void, resume: () => void) => {
    watches.push(watchTab({ tick: () => tick(document.hidden), leave, suspend, resume }));
    return (state: State, title: string, detail: string, cause: string) => report(noticeFor({ state, title, detail, cause }));
  };
  await program.run('SUREFOOT_LINK', attach).finally(() => watches.forEach((stop) => stop()));
}
