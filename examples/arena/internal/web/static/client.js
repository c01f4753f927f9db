// Loads the Go client, and is the page's only way to it.

/** Asks the server to build the client, and returns its size in bytes. */
async function build(report) {
  const response = await fetch('build');
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '', size;
  for (let chunk; !(chunk = await reader.read()).done;) {
    const lines = (rest + chunk.value).split('\n');
    rest = lines.pop();
    for (const { step, done, total, bytes, error } of lines.map((line) => JSON.parse(line))) {
      if (error) throw new Error(error);
      if (bytes) size = bytes;
      else if (total) report({ title: 'Building the Go client for your browser', detail: `This happens once. Step ${done + 1} of ${total}: ${step}`, progress: done / total });
    }
  }
  if (!size) throw new Error('the server hung up during the build');
  return size;
}

async function download(size, report) {
  const response = await fetch('arena.wasm');
  if (!response.ok) throw new Error(await response.text());
  const reader = response.clone().body.getReader();
  const count = async () => {
    for (let chunk, got = 0; !(chunk = await reader.read()).done;) {
      report({ title: 'Loading the Go client', progress: (got += chunk.value.length) / size });
    }
  };
  return (await Promise.all([WebAssembly.compileStreaming(response), count()]))[0];
}

/** Reads a frame's floats into objects, by the layout that the client gave. */
function unpack(floats, layout) {
  const frame = {};
  let at = 0;
  for (const { name, fields } of layout) {
    frame[name] = Array.from({ length: floats[at++] }, () => {
      const record = {};
      for (const field of fields) record[field.name] = field.vector ? [floats[at++], floats[at++], floats[at++]] : floats[at++];
      return record;
    });
  }
  return { ...frame, view: frame.view[0] };
}

/** Starts the client. onExit is called if it ever stops. */
export async function loadClient(report, onExit) {
  const module = await download(await build(report), report);
  await import('./wasm_exec.js');
  const go = new Go();
  const instance = await WebAssembly.instantiate(module, go.importObject);
  const api = await new Promise((resolve) => {
    globalThis.arenaStarted = resolve;
    go.run(instance).finally(onExit);
  });
  const setup = JSON.parse(api.setup);
  return {
    ...setup,
    join: api.join,
    leave: api.leave,
    snareMe: api.snareMe,
    setLab(settings) {
      const refusal = api.setLab(JSON.stringify(settings));
      if (refusal) throw new Error(refusal);
    },
    /** Returns the frame and its news, or null if the lab's frame rate skips this one. */
    advance(dt, input) {
      const news = api.advance(dt, ...input);
      return news === null ? null : { ...unpack(new Float32Array(api.frame.buffer), setup.layout), news: news ? JSON.parse(news) : {} };
    },
  };
}
