// A strip chart of the last few seconds.

import { element, setText } from './dom.js';

export const BIN_SECONDS = 0.1;
const BINS = 80;

export class Graph {
  /** Each series is { colour, bars }. The scale always includes `least`, and grows to fit. */
  constructor(parent, title, least, series) {
    this.least = least;
    this.series = series.map((look) => ({ ...look, values: new Array(BINS).fill(0), reading: element('span', '') }));
    for (const { reading, colour } of this.series) reading.style.color = colour;
    this.canvas = element('canvas', '');
    parent.append(element('figure', '', element('figcaption', '', element('b', '', title), ...this.series.map((s) => s.reading)), this.canvas));
  }

  push(...values) {
    this.series.forEach((series, i) => {
      series.values.shift();
      series.values.push(values[i]);
    });
  }

  /** Returns a series' mean over the last second. */
  recent(i) {
    const second = this.series[i].values.slice(-1 / BIN_SECONDS);
    return second.reduce((a, b) => a + b) / second.length;
  }

  draw(...readings) {
    const { canvas } = this, pen = canvas.getContext('2d'), dot = devicePixelRatio;
    const width = (canvas.width = canvas.clientWidth * dot), height = (canvas.height = canvas.clientHeight * dot);
    const all = this.series.flatMap((series) => series.values);
    const top = Math.max(this.least, ...all), bottom = Math.min(0, ...all), step = width / BINS;
    const y = (value) => 2 * dot + ((top - value) / (top - bottom)) * (height - 4 * dot);
    pen.fillStyle = '#ffffff22';
    pen.fillRect(0, y(0), width, dot);
    this.series.forEach(({ colour, bars, values, reading }, i) => {
      setText(reading, readings[i]);
      pen.fillStyle = pen.strokeStyle = colour;
      if (bars) {
        values.forEach((value, bin) => value > 0 && pen.fillRect(bin * step, y(value) - 2 * dot, step * 0.85, y(0) - y(value) + 2 * dot));
        return;
      }
      pen.lineWidth = 1.5 * dot;
      pen.lineJoin = 'round';
      pen.beginPath();
      values.forEach((value, bin) => pen.lineTo((bin + 1) * step, y(value)));
      pen.stroke();
      pen.lineTo(width, y(0));
      pen.lineTo(step, y(0));
      pen.fillStyle = `${colour}1c`;
      pen.fill();
    });
  }
}
