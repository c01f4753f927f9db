// Everything but the level is made of four shapes, each drawn in one instanced call.

import { attributes } from './gl.js';
import { axesAlong, between, length, sub, times, unit } from './vec.js';

const FLOATS = 16; // an instance's origin, three axes, colour and amount
const UPRIGHT = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];

const power = (x, exponent) => Math.sign(x) * Math.abs(x) ** exponent;

/** A ball that is nearer a cube the smaller its roundness. */
const blob = (roundness) => (around, along) => {
  const ring = Math.sin(along * Math.PI);
  const p = [Math.cos(around) * ring, -Math.cos(along * Math.PI), -Math.sin(around) * ring];
  return [...p.map((x) => power(x, roundness)), ...p.map((x) => power(x, 2 - roundness))];
};

const SURFACES = {
  ball: [12, 8, blob(1)],
  block: [16, 8, blob(0.42)],
  tube: [10, 1, (around, along) => [Math.cos(around), along * 2 - 1, -Math.sin(around), Math.cos(around), 0, -Math.sin(around)]],
  ring: [28, 5, (around, along) => {
    const out = Math.cos(along * 2 * Math.PI), up = Math.sin(along * 2 * Math.PI);
    const x = Math.cos(around), z = -Math.sin(around);
    return [x * (1 + 0.06 * out), up, z * (1 + 0.06 * out), x * out, up * 0.06, z * out];
  }],
};

function mesh(gl, [columns, rows, point]) {
  const vertices = [], indices = [];
  for (let row = 0; row <= rows; row++) {
    for (let column = 0; column <= columns; column++) {
      vertices.push(...point(((column % columns) / columns) * 2 * Math.PI, row / rows));
      const i = row * (columns + 1) + column, above = i + columns + 1;
      if (row < rows && column < columns) indices.push(i, i + 1, above, above, i + 1, above + 1);
    }
  }
  const array = gl.createVertexArray();
  gl.bindVertexArray(array);
  attributes(gl, vertices, [3, 3]);
  gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, new Uint16Array(indices), gl.STATIC_DRAW);
  const buffer = attributes(gl, [], [3, 3, 3, 3, 4], { first: 2, perInstance: true });
  return { array, buffer, indices: indices.length, data: new Float32Array(FLOATS * 64), used: 0 };
}

/** Shapes gathers a frame's shapes. A paint is [red, green, blue, amount], and sizes are half-widths. */
export class Shapes {
  constructor(gl) {
    this.gl = gl;
    this.meshes = Object.fromEntries(Object.entries(SURFACES).map(([name, surface]) => [name, mesh(gl, surface)]));
  }

  put(shape, origin, axes, size, paint) {
    const m = this.meshes[shape];
    if (m.used === m.data.length) {
      const full = m.data;
      m.data = new Float32Array(full.length * 2);
      m.data.set(full);
    }
    for (let i = 0; i < 3; i++) {
      m.data[m.used + i] = origin[i];
      for (let j = 0; j < 3; j++) m.data[m.used + 3 + i * 3 + j] = axes[i][j] * size[i];
      m.data[m.used + 12 + i] = paint[i];
    }
    m.data[m.used + 15] = paint[3] ?? 0;
    m.used += FLOATS;
  }

  ball(centre, radius, paint) {
    this.put('ball', centre, UPRIGHT, [radius, radius, radius], paint);
  }

  ring(centre, radius, paint, axes = UPRIGHT) {
    this.put('ring', centre, axes, [radius, radius * 0.06, radius], paint);
  }

  tube(from, to, radius, paint) {
    const span = sub(to, from), long = length(span);
    if (long > 1e-4) this.put('tube', between(from, to, 0.5), axesAlong(times(span, 1 / long)), [radius, long / 2, radius], paint);
  }

  /** A rod with rounded ends. */
  limb(from, to, radius, paint) {
    const span = sub(to, from);
    this.put('block', between(from, to, 0.5), axesAlong(unit(span)), [radius, length(span) / 2 + radius * 0.3, radius], paint);
  }

  /** Sends what was gathered to the GPU, and starts afresh. */
  upload() {
    const { gl } = this;
    for (const m of Object.values(this.meshes)) {
      m.count = m.used / FLOATS;
      m.used = 0;
      gl.bindBuffer(gl.ARRAY_BUFFER, m.buffer);
      if (m.count) gl.bufferData(gl.ARRAY_BUFFER, m.data, gl.STREAM_DRAW, 0, m.count * FLOATS);
    }
  }

  draw() {
    const { gl } = this;
    for (const m of Object.values(this.meshes)) {
      if (!m.count) continue;
      gl.bindVertexArray(m.array);
      gl.drawElementsInstanced(gl.TRIANGLES, m.indices, gl.UNSIGNED_SHORT, 0, m.count);
    }
  }
}
