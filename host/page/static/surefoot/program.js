// Runs a Go client.
import { download } from './download.js';
import { noticeFor } from './notice.js';
import { watchTab } from './tab.js';
export async function loadProgram(source) {
    const { module, script } = await download(source);
    await import(/* @vite-ignore */ /* webpackIgnore: true */ script.href);
    const go = new Go(), imports = go.importObject.gojs, onGrowth = imports['runtime.resetMemoryDataView'];
    const currentView = () => new DataView(instance.exports.mem.buffer);
    imports['runtime.resetMemoryDataView'] = (sp) => {
        onGrowth(sp);
        memory.view = currentView();
    };
    const instance = await WebAssembly.instantiate(module, go.importObject);
    const memory = { view: currentView() };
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
export async function runGoPage(folder, report) {
    const program = await loadProgram({ folder, report, name: document.title || 'the game' });
    const watches = [];
    const attach = (tick, leave, suspend, resume) => {
        watches.push(watchTab({ tick: () => tick(document.hidden), leave, suspend, resume }));
        return (state, title, detail, cause) => report(noticeFor({ state, title, detail, cause }));
    };
    await program.run('SUREFOOT_LINK', attach).finally(() => watches.forEach((stop) => stop()));
}
