// The net lab's panel. It hands its settings to the Go client, and charts what that reports.

import { CorrectionLog } from './corrections.js';
import { $, setText } from './dom.js';
import { BIN_SECONDS, Graph } from './graph.js';
import { guardSlider } from './slider.js';
import { showTour } from './tour.js';
import { showTrial } from './trial.js';

const FRAME_RATES = [10, 15, 20, 30, 0, 90, 120, 240]; // 0 is the display's own
const RED = '#ff5c77', ORANGE = '#ffa24d', BLUE = '#52ccff', GREY = '#9aa6bf';

const emptyBin = () => ({ seconds: 0, pulledBack: 0, moves: 0, frames: 0, bytesIn: 0, bytesOut: 0, travel: 0 });

export function toggleLab() {
  $('lab-toggle').ariaExpanded = !document.body.classList.toggle('lab-closed');
}

export class Lab {
  constructor(client, scene) {
    this.client = client;
    this.scene = scene;
    this.form = $('lab-form');
    this.bin = emptyBin();
    this.corrections = 0;
    this.log = new CorrectionLog();
    const graph = (...args) => new Graph($('graphs'), ...args);
    this.graphs = {
      corrections: graph('Corrections', 0.5, [{ colour: RED, bars: true }]),
      speed: graph('Speed as drawn', 6, [{ colour: ORANGE }]),
      moves: graph('Moves', 70, [{ colour: GREY }, { colour: ORANGE }]),
      bytes: graph('Bytes', 4000, [{ colour: ORANGE }, { colour: BLUE }]),
    };
    this.form.addEventListener('input', () => this.apply());
    this.form.querySelectorAll('[type=range]').forEach(guardSlider);
    this.form.addEventListener('submit', (event) => event.preventDefault());
    $('snare-me').addEventListener('click', () => this.snareMe());
    $('stall-link').addEventListener('click', () => client.stallLink());
    $('lab-toggle').addEventListener('click', toggleLab);
    $('experiment').addEventListener('click', () => {
      const { latency, delivery, peaceful } = this.form.elements;
      [latency.value, delivery.value, peaceful.checked] = [200, 'immediate', true];
      this.apply();
    });
    this.apply();
  }

  apply() {
    const { latency, jitter, loss, rate, delivery, ...rest } = Object.fromEntries(new FormData(this.form));
    const frameRate = FRAME_RATES[rate];
    setText($('latency-out'), `${latency} ms`);
    setText($('jitter-out'), `${jitter} ms`);
    setText($('loss-out'), `${loss}%`);
    setText($('rate-out'), frameRate ? `${frameRate} fps` : 'display');
    this.scene.show = { ghost: 'ghost' in rest, markers: 'markers' in rest };
    this.client.setLab({
      latency: +latency, jitter: +jitter, loss: loss / 100, frameRate, delivery, peaceful: 'peaceful' in rest,
      noPrediction: !('prediction' in rest), noCombining: !('combining' in rest), noSmoothing: !('smoothing' in rest),
    });
  }

  snareMe() {
    this.client.snareMe();
  }

  nextDelivery() {
    const choices = [...this.form.elements.delivery];
    choices[(choices.findIndex((choice) => choice.checked) + 1) % choices.length].checked = true;
    this.apply();
  }

  hear({ status, corrections = [], trial }) {
    if (status) {
      document.body.classList.toggle('lab-off', !!status.labOff);
      this.form.hidden = !!status.labOff;
      this.transport = status.transport;
    }
    for (const correction of corrections) {
      this.corrections++;
      this.bin.pulledBack += Math.max(correction.metres, 1e-6);
      this.log.add(correction);
    }
    if (trial) showTrial(trial);
  }

  count(view) {
    const { bin, graphs } = this;
    for (const name of ['seconds', 'moves', 'frames', 'bytesIn', 'bytesOut', 'travel']) bin[name] += view[name];
    if (bin.seconds < BIN_SECONDS * 0.95) return;
    graphs.corrections.push(bin.pulledBack);
    graphs.speed.push(bin.travel / bin.seconds);
    graphs.moves.push(bin.frames / bin.seconds, bin.moves / bin.seconds);
    graphs.bytes.push(bin.bytesOut / bin.seconds, bin.bytesIn / bin.seconds);
    this.bin = emptyBin();
    this.stale = true;
  }

  draw({ view, tries }) {
    if (!this.stale) return;
    this.stale = false;
    setText($('link'), this.transport ? `${this.transport} · ${Math.round(view.roundTrip)} ms` : 'offline');
    if (document.body.classList.contains('lab-closed')) return;
    showTour(tries);
    const { corrections, speed, moves, bytes } = this.graphs;
    corrections.draw(`${this.corrections} so far`);
    speed.draw(`${(Math.round(speed.series[0].values.at(-1) * 10) / 10 + 0).toFixed(1)} m/s`);
    moves.draw(`${Math.round(moves.recent(0))} frames/s`, `${Math.round(moves.recent(1))} sent/s`);
    bytes.draw(`↑ ${(bytes.recent(0) / 1000).toFixed(1)} kB/s`, `↓ ${(bytes.recent(1) / 1000).toFixed(1)} kB/s`);
  }
}
