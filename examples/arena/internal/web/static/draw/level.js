// The level's triangles on the GPU, painted by material.

import { attributes } from './gl.js';
import { PATTERNS } from './shaders.js';
import { RADIAN, axes, cross, dot, length, place, sub, unit } from './vec.js';

const { tiles, panels, ice, mud, stripes } = PATTERNS;
const PLAIN = [0.7, 0.72, 0.76, panels];
const MATERIALS = {
  floor: [0.66, 0.665, 0.67, tiles],
  wall: [0.5, 0.57, 0.7, panels],
  deck: [0.5, 0.62, 0.8, panels],
  stairs: [0.88, 0.86, 0.82, panels],
  ramp: [0.93, 0.66, 0.4, panels],
  steep: [0.88, 0.42, 0.36, panels],
  runway: [0.55, 0.45, 0.9, stripes],
  tunnel: [0.36, 0.66, 0.64, panels],
  crate: [0.92, 0.6, 0.28, panels],
  pool: [0.6, 0.86, 0.9, tiles],
  ice: [0.56, 0.8, 0.96, ice],
  mud: [0.44, 0.33, 0.24, mud],
  lift: [0.98, 0.78, 0.24, stripes],
  turntable: [0.98, 0.78, 0.24, stripes],
};
const RAIL = [0.98, 0.76, 0.2];
const FAR = 1e3;
const STILL = [0, 0, 0, 0];

/** Gives each vertex its distance from the triangle's sharp edges and above its foot, for shading them. */
function vertices(triangles) {
  const faces = triangles.map(({ corners: [a, b, c] }) => cross(sub(b, a), sub(c, a)));
  const edgeKey = (corners, i) => [corners[(i + 1) % 3], corners[(i + 2) % 3]].map(String).sort().join('|');
  const normalsAt = new Map();
  triangles.forEach(({ corners }, t) => corners.forEach((_, i) => {
    const key = edgeKey(corners, i);
    normalsAt.set(key, [...(normalsAt.get(key) ?? []), unit(faces[t])]);
  }));
  return triangles.flatMap(({ corners, material }, t) => {
    const normal = unit(faces[t]), foot = Math.max(0, Math.min(...corners.map((corner) => corner[1])));
    const altitudes = corners.map((_, i) => {
      const flat = normalsAt.get(edgeKey(corners, i)).filter((other) => dot(other, normal) > 0.999).length > 1;
      return flat ? null : length(faces[t]) / length(sub(corners[(i + 1) % 3], corners[(i + 2) % 3]));
    });
    return corners.flatMap((corner, i) => [
      ...corner, ...normal, ...(MATERIALS[material] ?? PLAIN),
      ...altitudes.map((altitude, edge) => (altitude === null ? FAR : edge === i ? altitude : 0)),
      corner[1] - foot,
    ]);
  });
}

function surface({ min: [west, , north], max: [east, y, south] }) {
  const a = [west, y, north], b = [west, y, south], c = [east, y, south], d = [east, y, north];
  return [{ corners: [a, b, c] }, { corners: [a, c, d] }];
}

export class LevelMesh {
  constructor(gl, level) {
    this.gl = gl;
    const upload = this.upload = (triangles) => {
      const array = gl.createVertexArray();
      gl.bindVertexArray(array);
      attributes(gl, vertices(triangles), [3, 3, 4, 4]);
      return { array, count: triangles.length * 3 };
    };
    this.still = upload(level.still);
    this.bodies = new Map();
    this.water = upload(level.water.flatMap(surface));
  }

  drawPart(use, { array, count }, pose) {
    use({ pose });
    this.gl.bindVertexArray(array);
    this.gl.drawArrays(this.gl.TRIANGLES, 0, count);
  }

  drawSolid(use, poses) {
    for (const { position, yaw, shape } of poses) {
      if (!this.bodies.has(shape)) this.bodies.set(shape, this.upload(shape));
      this.drawPart(use, this.bodies.get(shape), [...position, yaw * RADIAN]);
    }
    this.drawPart(use, this.still, STILL);
  }

  drawWater(use) {
    this.drawPart(use, this.water, STILL);
  }
}

export function drawLadder(shapes, { foot, yaw, width, height }) {
  const at = (x, y) => place(foot, axes(yaw * RADIAN), [(x * width) / 2, y, 0.07]);
  for (const side of [-0.8, 0.8]) {
    shapes.tube(at(side, 0), at(side, height + 0.5), 0.04, RAIL);
    shapes.ball(at(side, height + 0.5), 0.06, RAIL);
  }
  for (let y = 0.3; y < height; y += 0.33) shapes.tube(at(-0.8, y), at(0.8, y), 0.028, [0.95, 0.95, 0.95]);
}
