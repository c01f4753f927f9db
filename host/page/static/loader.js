// Has the server build the Go client, downloads it and runs it.

/** Returns the client's file name, and its size in bytes. */
async function build(report) {
  const response = await fetch(new URL('build', import.meta.url));
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (let chunk; !(chunk = await reader.read()).done;) {
    const lines = (rest + chunk.value).split('\n');
    rest = lines.pop();
    for (const { step, done, total, file, bytes, error } of lines.map((line) => JSON.parse(line))) {
      if (error) throw new Error(error);
      if (file) return { file, bytes };
      if (total) report({ title: 'Building the Go client for your browser', detail: `This happens once. Step ${done + 1} of ${total}: ${step}`, progress: done / total });
    }
  }
  throw new Error('the server hung up during the build');
}

async function download({ file, bytes }, report) {
  const response = await fetch(new URL(file, import.meta.url));
  if (!response.ok) throw new Error(await response.text());
  const reader = response.clone().body.getReader();
  const count = async () => {
    for (let chunk, got = 0; !(chunk = await reader.read()).done;) {
      got += chunk.value.length;
      report({ title: 'Loading the Go client', progress: got / bytes });
    }
  };
  const [module] = await Promise.all([WebAssembly.compileStreaming(response), count()]);
  return module;
}

/** Settles when the client ends, or cannot start. report is given {title, detail, progress}, and last a progress of 1. */
export async function run(report = () => {}) {
  const module = await download(await build(report), report);
  await import('./wasm_exec.js');
  const go = new globalThis.Go();
  await go.run(await WebAssembly.instantiate(module, go.importObject));
}
