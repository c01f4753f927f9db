// Has the server build the Go client, and downloads it.

import type { Notice } from './types.js';

/** Where the Go client is, and how to report its loading. */
export interface Source {
  /** The folder in which package host/page serves the client. */
  folder: URL;
  /** The client's file, for a host that only serves files. */
  wasm?: URL;
  /** The game's name, for the progress bar. */
  name: string;
  report(notice: Notice): void;
}

/** A line of the server's report on its build. */
interface BuildLine {
  step?: string;
  done?: number;
  total?: number;
  file?: string;
  bytes?: number;
  error?: string;
}

const RETRY_MS = 2000;

/** Fetches a file, and retries while the server does not answer. A proxy reports a silent server as 502 or 504. */
async function fetchPatiently(url: URL, { report }: Source): Promise<Response> {
  for (;;) {
    const response = await fetch(url).catch(() => undefined);
    if (response?.ok) return response;
    if (response && response.status !== 502 && response.status !== 504) {
      throw new Error(response.status === 503 ? await response.text() : `${url.href} answered ${response.status}: is that the Go server?`);
    }
    report({ title: 'The server cannot be reached', detail: `${url.origin} does not answer. Trying again.` });
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

/** Returns the client's address, and its size in bytes. */
async function build(source: Source): Promise<{ url: URL; bytes?: number }> {
  const response = await fetchPatiently(new URL('build', source.folder), source);
  if (response.headers.get('Content-Type')?.includes('html')) {
    throw new Error(`${source.folder.origin} is not the Go server: give connect the option server`);
  }
  const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split('\n');
    rest = lines.pop()!;
    for (const { step, done = 0, total, file, bytes, error } of lines.map((line) => JSON.parse(line) as BuildLine)) {
      if (error) throw new Error(error);
      if (file) return { url: new URL(file, source.folder), bytes };
      if (total) source.report({ title: `Building ${source.name} for your browser`, detail: `This happens once. Step ${done + 1} of ${total}: ${step}`, progress: done / total });
    }
  }
  throw new Error('the server hung up during the build');
}

/** Returns the compiled client, and the address of Go's script for it. The last report has a progress of 1. */
export async function download(source: Source): Promise<{ module: WebAssembly.Module; script: URL }> {
  if (!globalThis.WebAssembly) throw new Error('this browser has no WebAssembly');
  const title = `Loading ${source.name}`;
  source.report({ title, progress: 0 });
  const { url, bytes } = source.wasm ? { url: source.wasm, bytes: undefined } : await build(source);
  const response = await fetchPatiently(url, source);
  const size = bytes ?? Number(response.headers.get('Content-Length'));
  let received = 0;
  const counted = response.body!.pipeThrough(new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      received += chunk.length;
      source.report({ title, progress: size ? Math.min(received / size, 0.99) : 0 });
      controller.enqueue(chunk);
    },
  }));
  const module = await WebAssembly.compileStreaming(new Response(counted, { headers: { 'Content-Type': 'application/wasm' } }));
  source.report({ title, progress: 1 });
  return { module, script: new URL('wasm_exec.js', url) };
}
