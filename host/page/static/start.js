// Runs the Go client. The element with the id "status", if any, says how that goes.

import { run } from './loader.js';

const status = document.getElementById('status') ?? document.createElement('pre');

function show(text) {
  status.textContent = text;
  status.hidden = !text;
  if (text && !status.isConnected) document.body.append(status);
}

try {
  await run(({ title, detail, progress }) => show(progress === 1 ? '' : `${title}\n${detail ?? ''}`));
  show('The game has stopped. The browser\'s console may say why.');
} catch (error) {
  show(`The game could not start: ${error.message}`);
}
