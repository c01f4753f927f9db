// Loads the Go client, and is the page's only way to it.

import { run } from './loader.js';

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
  const api = await new Promise((resolve, reject) => {
    globalThis.arenaStarted = resolve;
    run(report).then(onExit, reject);
  });
  const setup = JSON.parse(api.setup);
  return {
    ...setup,
    join: api.join,
    leave: api.leave,
    snareMe: api.snareMe,
    stallLink: api.stallLink,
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
