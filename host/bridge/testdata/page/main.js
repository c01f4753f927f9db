// Plays the yard with no bundler, and leaves what the tests read in globals.

import { connect, showNotices } from './surefoot/index.js';

const show = showNotices(), bars = new Set(), heard = [];
const game = await connect({
  ...JSON.parse(new URLSearchParams(location.search).get('options') ?? '{}'),
  onNotice(notice) {
    show(notice);
    bars.add(document.querySelector('progress')?.ariaLabel);
  },
});
for (const name of ['spawn', 'despawn', 'possess', 'correction', 'yard.Waved', 'yard.Chat', 'modifier.Added']) {
  game.on(name, (event, entity) => heard.push({ name, event, entity }));
}
Object.assign(globalThis, { game, bars, heard, frame: (now) => game.update(now) });
requestAnimationFrame(function animate(now) {
  globalThis.frame(now);
  requestAnimationFrame(animate);
});
