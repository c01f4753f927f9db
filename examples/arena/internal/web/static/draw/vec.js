// Vectors are [x, y, z]. +Y is up, yaw 0 faces -Z, and angles here are radians.

export const RADIAN = Math.PI / 180;
export const UP = [0, 1, 0];

export const add = (a, b, scale = 1) => [a[0] + b[0] * scale, a[1] + b[1] * scale, a[2] + b[2] * scale];
export const sub = (a, b) => add(a, b, -1);
export const times = (a, scale) => [a[0] * scale, a[1] * scale, a[2] * scale];
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
export const length = (a) => Math.sqrt(dot(a, a));
export const unit = (a) => times(a, 1 / (length(a) || 1));
export const between = (a, b, share) => add(a, sub(b, a), share);

export const mix = (a, b, share) => a + (b - a) * share;
export const clamp = (x, low, high) => Math.min(high, Math.max(low, x));
export const smooth = (x) => x * x * (3 - 2 * x);
export const wrap = (angle) => angle - 2 * Math.PI * Math.round(angle / (2 * Math.PI));
/** Moves a value towards a target alike at any frame rate. */
export const ease = (value, target, rate, dt) => mix(target, value, Math.exp(-rate * dt));

export function turn(v, yaw) {
  const sin = Math.sin(yaw), cos = Math.cos(yaw);
  return [v[0] * cos + v[2] * sin, v[1], v[2] * cos - v[0] * sin];
}

/** Returns the right, up and back axes of something that looks along a yaw and pitch. */
export function axes(yaw, pitch = 0) {
  const sin = Math.sin(pitch), cos = Math.cos(pitch);
  return [turn([1, 0, 0], yaw), turn([0, cos, sin], yaw), turn([0, -sin, cos], yaw)];
}

/** Returns axes whose up is the given unit vector. */
export function axesAlong(up) {
  const right = unit(cross(up, Math.abs(up[2]) < 0.9 ? [0, 0, 1] : [1, 0, 0]));
  return [right, up, cross(right, up)];
}

/** Takes a point from the space of an origin and its axes to the space around them. */
export const place = (origin, [x, y, z], p) => add(add(add(origin, x, p[0]), y, p[1]), z, p[2]);

/** Makes a column-major matrix of four rows, each a vector and a constant. */
const matrix = (rows) => new Float32Array([0, 1, 2, 3].flatMap((column) => rows.map((row) => row[column])));
const row = (axis, origin, scale, plus = 0) => [...times(axis, scale), plus - dot(axis, origin) * scale];

export function perspective(eye, [right, up, back], [halfWidth, halfHeight], near, far) {
  return matrix([
    row(right, eye, 1 / halfWidth),
    row(up, eye, 1 / halfHeight),
    row(back, eye, (far + near) / (near - far), (2 * far * near) / (near - far)),
    row(back, eye, -1),
  ]);
}

export function orthographic(centre, [right, up, back], radius, depth) {
  return matrix([row(right, centre, 1 / radius), row(up, centre, 1 / radius), row(back, centre, -1 / depth), [0, 0, 0, 1]]);
}
