// Starts the page, and runs its loop: gather input, advance the Go client, draw.

import { asked, transportTrouble } from './address.js';
import { loadClient } from './client.js';
import { Renderer } from './draw/renderer.js';
import { Scene } from './draw/scene.js';
import { Input } from './input.js';
import { DrawPace } from './pace.js';
import { TouchControls } from './touch.js';
import { BuffBar } from './ui/buffs.js';
import { $ } from './ui/dom.js';
import { Hud } from './ui/hud.js';
import { Lab, toggleLab } from './ui/lab.js';
import { Labels } from './ui/labels.js';
import { NameForm } from './ui/name.js';
import { interrupt, notify } from './ui/notice.js';

const GRAPHICS_LOST = {
  title: 'The browser took the graphics away',
  detail: 'The WebGL context was lost, as happens when the graphics driver restarts or runs out of memory. The picture comes back if the browser restores it.',
  reload: true,
};
let stopped = false;

function stop(title, detail) {
  stopped = true;
  $('lab').inert = true;
  globalThis.arenaGame?.close();
  notify({ title, detail, reload: true });
}

function play(client, renderer) {
  renderer.setLevel(client.level);
  const scene = new Scene(renderer, new Labels($('labels')));
  const hud = new Hud(client.weapons), lab = new Lab(client, scene);
  const buffs = new BuffBar($('buffs'));
  const name = new NameForm(client);
  $('lab').inert = false;
  const input = new Input($('view'), client.buttons, {
    snareMe: () => lab.snareMe(),
    stallLink: () => client.stallLink(),
    nextDelivery: () => lab.nextDelivery(),
    toggleLab,
  });
  new TouchControls(input);

  const pace = new DrawPace();
  let last = performance.now(), undrawn = null, drawn = 0, joined = false;
  function join() {
    if (!joined) name.join();
    joined = true;
  }
  function advance(now) {
    const dt = Math.max(0, now - last) / 1000;
    last = Math.max(last, now);
    const frame = client.advance(now, input.take(dt));
    if (!frame) return;
    undrawn = globalThis.arenaFrame = frame; // for the console, and for tests
    if (frame.news.status?.leaving) interrupt({ title: frame.news.status.leaving });
    for (const part of [scene, hud, buffs, lab, name]) part.hear(frame.news);
    scene.age(frame.view.seconds);
    lab.count(frame.view);
  }
  function animate(now) {
    if (stopped) return;
    advance(now);
    const began = performance.now();
    if (pace.mayDraw(began) && undrawn) {
      pace.drew(began);
      renderer.detail = pace.detail;
      scene.draw(undrawn);
      hud.draw(undrawn);
      buffs.draw(undrawn);
      lab.draw(undrawn);
      undrawn = null;
      // The first frames stall while shaders are made ready, which would cost a correction.
      if (++drawn === 3) join();
    }
    requestAnimationFrame(animate);
  }
  requestAnimationFrame(animate);
  client.game.onLateFrame = () => {
    if (stopped) return;
    if (document.hidden) join(); // it will draw nothing until it is shown
    advance(performance.now());
  };
}

async function start() {
  if (innerWidth < 760 || innerHeight < 500) toggleLab();
  const trouble = transportTrouble();
  if (trouble) return notify(trouble);
  $('view').addEventListener('webglcontextlost', () => interrupt(GRAPHICS_LOST));
  $('view').addEventListener('webglcontextrestored', () => interrupt(null));
  const renderer = Renderer.create($('view'), asked('quality'));
  if (!renderer) {
    return stop('This browser has no WebGL2', 'The arena needs it to draw. Turn on hardware acceleration in the browser\'s settings, or try another browser.');
  }
  play(await loadClient((notice) => stopped || notify(notice)), renderer);
}

addEventListener('error', ({ message, filename }) => {
  if (!stopped && filename.startsWith(location.origin)) stop('The page stopped', message); // not for an extension's
});
start().catch((error) => stop('The arena could not start', error.message));
