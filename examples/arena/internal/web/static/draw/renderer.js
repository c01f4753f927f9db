// Draws a frame: the sun's shadow map, the level, solid shapes, the sky, then what is see-through.

import { program, shadowTarget } from './gl.js';
import { LevelMesh } from './level.js';
import * as glsl from './shaders.js';
import { Shapes } from './shapes.js';
import { RADIAN, add, axes, dot, orthographic, perspective, sub, times } from './vec.js';

const SUN = axes(0.75, -0.85);
const SHADOW_RADIUS = 34;
const HALF_VIEW = Math.tan(31 * RADIAN);

const QUALITIES = {
  high: { pixels: 2.6e6, shadows: 2048, antialias: true, defines: '' },
  low: { pixels: 1e5, shadows: 512, antialias: false, defines: '#define PLAIN\n' },
};

export class Renderer {
  /** Returns null where there is no WebGL2. */
  static create(canvas, qualityName) {
    const quality = qualityName === 'low' ? QUALITIES.low : QUALITIES.high;
    const gl = canvas.getContext('webgl2', { alpha: false, antialias: quality.antialias });
    return gl && new Renderer(gl, quality);
  }

  constructor(gl, quality) {
    this.gl = gl;
    this.quality = quality;
    this.detail = 1;
    this.prepare();
    gl.canvas.addEventListener('webglcontextlost', (event) => event.preventDefault()); // asks for it back
    gl.canvas.addEventListener('webglcontextrestored', () => this.prepare());
  }

  prepare() {
    const { gl } = this;
    const lit = (vertex, fragment) => program(gl, vertex, this.quality.defines + fragment);
    this.use = {
      levelDepth: program(gl, glsl.LEVEL_VERTEX, glsl.NOTHING),
      shapeDepth: program(gl, glsl.SHAPE_VERTEX, glsl.NOTHING),
      level: lit(glsl.LEVEL_VERTEX, glsl.LEVEL),
      water: lit(glsl.LEVEL_VERTEX, glsl.WATER),
      solid: lit(glsl.SHAPE_VERTEX, glsl.SOLID),
      glow: lit(glsl.SHAPE_VERTEX, glsl.GLOW),
      sky: lit(glsl.SKY_VERTEX, glsl.SKY),
    };
    this.shadowMap = shadowTarget(gl, this.quality.shadows);
    this.solids = new Shapes(gl);
    this.glows = new Shapes(gl);
    this.ghosts = new Shapes(gl);
    if (this.level) this.setLevel(this.level);
  }

  setLevel(level) {
    this.level = level;
    this.mesh = new LevelMesh(this.gl, level);
  }

  /** Sizes the canvas and aims the camera. */
  look({ eye, yaw, pitch }) {
    const { canvas } = this.gl;
    const width = canvas.clientWidth || 1, height = canvas.clientHeight || 1;
    const scale = Math.min(devicePixelRatio, Math.sqrt(this.quality.pixels / (width * height))) * Math.sqrt(this.detail);
    const size = [Math.ceil(width * scale), Math.ceil(height * scale)];
    if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
    const halfHeight = HALF_VIEW * Math.max(1, Math.min(1.6, (1.1 * height) / width));
    this.camera = { eye, width, height, axes: axes(yaw * RADIAN, pitch * RADIAN), half: [(halfHeight * width) / height, halfHeight] };
  }

  /** Returns where a point is on the canvas in CSS pixels, and how far ahead, or null if it is out of view. */
  project(point) {
    const { eye, width, height, axes: [right, up, back], half } = this.camera;
    const to = sub(point, eye), depth = -dot(to, back);
    const x = dot(to, right) / depth / half[0], y = dot(to, up) / depth / half[1];
    return depth > 0.5 && Math.abs(x) < 1.1 && Math.abs(y) < 1.1 ? [((1 + x) * width) / 2, ((1 - y) * height) / 2, depth] : null;
  }

  /** The map follows the camera in whole texels, or shadows' edges would crawl. */
  shadowMatrix() {
    const focus = add(this.camera.eye, this.camera.axes[2], -SHADOW_RADIUS * 0.6);
    const texel = (2 * SHADOW_RADIUS) / this.quality.shadows;
    const centre = SUN.reduce((sum, axis) => add(sum, axis, Math.round(dot(focus, axis) / texel) * texel), [0, 0, 0]);
    return orthographic(centre, SUN, SHADOW_RADIUS, 80);
  }

  draw({ bodies, view }, time) {
    const { gl, use, mesh, camera, quality } = this;
    const toShadow = this.shadowMatrix();
    for (const shapes of [this.solids, this.glows, this.ghosts]) shapes.upload();

    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.LEQUAL);
    gl.depthMask(true);
    gl.disable(gl.BLEND);
    gl.disable(gl.CULL_FACE); // the level's triangles have two sides
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.shadowMap);
    gl.viewport(0, 0, quality.shadows, quality.shadows);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    use.levelDepth({ toClip: toShadow });
    mesh.drawSolid(use.levelDepth, bodies);
    gl.enable(gl.CULL_FACE);
    use.shapeDepth({ toClip: toShadow });
    this.solids.draw();

    const scene = {
      toClip: perspective(camera.eye, camera.axes, camera.half, 0.1, 500),
      toShadow, time, eye: camera.eye, sun: SUN[2], submerged: view.submerged, shadowTexel: 1 / quality.shadows,
    };
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.viewport(0, 0, gl.canvas.width, gl.canvas.height);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    use.solid(scene);
    this.solids.draw();
    gl.disable(gl.CULL_FACE);
    use.level(scene);
    mesh.drawSolid(use.level, bodies);
    const [right, up, back] = camera.axes;
    use.sky({ ...scene, right: times(right, camera.half[0]), up: times(up, camera.half[1]), ahead: times(back, -1) });
    gl.bindVertexArray(null);
    gl.drawArrays(gl.TRIANGLES, 0, 3);

    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    gl.depthMask(false);
    use.water(scene);
    mesh.drawWater(use.water);
    gl.enable(gl.CULL_FACE);
    use.glow(scene);
    this.glows.draw();
    // A ghost's depth goes first, so that only its outer surface is tinted.
    gl.depthMask(true);
    gl.colorMask(false, false, false, false);
    this.ghosts.draw();
    gl.colorMask(true, true, true, true);
    this.ghosts.draw();
  }
}
