// GLSL. Colours arrive as sRGB and are lit in linear light. PLAIN leaves out what costs most.

const ATMOSPHERE = `
uniform vec3 eye, sun;
uniform float time, submerged;
out vec4 pixel;
const vec3 SUNLIGHT = vec3(1.0, 0.88, 0.70) * 1.35;
const vec3 HAZE = vec3(0.74, 0.86, 1.04);
const vec3 DEEP = vec3(0.02, 0.26, 0.40);

float hash(vec2 p) {
  vec3 q = fract(p.xyx * 0.1137);
  q += dot(q, q.yzx + 27.19);
  return fract((q.x + q.y) * q.z);
}
float noise(vec2 p) {
#ifdef PLAIN
  return 0.42;
#else
  vec2 cell = floor(p), f = smoothstep(0.0, 1.0, fract(p));
  return mix(mix(hash(cell), hash(cell + vec2(1, 0)), f.x), mix(hash(cell + vec2(0, 1)), hash(cell + 1.0), f.x), f.y);
#endif
}
vec3 sky(vec3 ray) {
  vec3 colour = mix(vec3(0.10, 0.32, 0.95), HAZE, exp(-4.5 * max(ray.y, 0.0)));
  return colour + SUNLIGHT * 0.3 * pow(max(dot(ray, sun), 0.0), 12.0);
}
vec3 display(vec3 light) {
  vec3 shown = min(sqrt(light * (1.0 + 0.22 * light) / (1.0 + 0.62 * light)), 1.0);
  return mix(shown, smoothstep(0.0, 1.0, shown), 0.35);
}
vec3 fogged(vec3 light, vec3 at) {
  float far = distance(at, eye);
  light = mix(HAZE, light, exp(-far * far * 0.00004));
  return display(mix(light, DEEP, submerged * (1.0 - 0.8 * exp(-far * 0.2))));
}`;

const LIGHTING = `${ATMOSPHERE}
uniform mat4 toShadow;
uniform sampler2DShadow shadows;
uniform float shadowTexel;

float sunlit(vec3 at, vec3 normal) {
  vec3 p = (toShadow * vec4(at + normal * shadowTexel * 130.0, 1.0)).xyz;
  float beyond = smoothstep(0.9, 1.0, max(abs(p.x), abs(p.y)));
  p = p * 0.5 + vec3(0.5, 0.5, 0.4998);
#ifdef PLAIN
  float lit = texture(shadows, p);
#else
  vec2 d = vec2(0.9, 0.35) * shadowTexel;
  float lit = 0.25 * (texture(shadows, p + vec3(d.x, d.y, 0)) + texture(shadows, p + vec3(-d.y, d.x, 0))
    + texture(shadows, p - vec3(d.x, d.y, 0)) + texture(shadows, p - vec3(-d.y, d.x, 0)));
#endif
  return mix(lit, 1.0, beyond);
}
vec3 shade(vec3 colour, vec3 at, vec3 normal, float gloss) {
  vec3 toEye = normalize(eye - at);
  float lit = sunlit(at, normal) * max(dot(normal, sun), 0.0);
  vec3 ambient = mix(vec3(0.46, 0.41, 0.38), vec3(0.34, 0.43, 0.62), normal.y * 0.5 + 0.5) * (1.0 + 0.15 * normal.x);
  float glint = pow(max(dot(normal, normalize(toEye + sun)), 0.0), 60.0);
  float grazing = pow(1.0 - clamp(dot(normal, toEye), 0.0, 1.0), 4.0);
  return colour * colour * (ambient + SUNLIGHT * lit) + gloss * (SUNLIGHT * glint * lit + HAZE * 0.4 * grazing);
}`;

export const NOTHING = 'void main() {}';

export const SKY_VERTEX = `
uniform vec3 right, up, ahead;
out vec3 ray;
void main() {
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
  ray = ahead + right * corner.x + up * corner.y;
  gl_Position = vec4(corner, 1.0, 1.0);
}`;

export const SKY = `${ATMOSPHERE}
in vec3 ray;
void main() {
  vec3 r = normalize(ray), colour = sky(r);
#ifndef PLAIN
  vec2 p = r.xz / (abs(r.y) + 0.12) * 1.3 + time * 0.012;
  float cloud = noise(p) * 0.6 + noise(p * 2.3) * 0.28 + noise(p * 5.9) * 0.12;
  colour = mix(colour, vec3(0.3, 0.5, 0.9), smoothstep(0.05, 0.7, -r.y));
  colour = mix(colour, vec3(1.25), smoothstep(0.52, 0.8, cloud) * smoothstep(0.0, 0.2, abs(r.y)) * 0.85);
  if (abs(r.y) < 0.2) {
    vec2 compass = normalize(r.xz);
    for (float range = 0.0; range < 2.0; range++) {
      vec2 q = compass * (3.5 + range) + range * 9.0;
      float ridge = (noise(q) + 0.35 * noise(q * 3.1) + 0.1 * noise(q * 9.0)) * (0.12 - 0.04 * range) - 0.01 * range;
      vec3 rock = mix(HAZE, vec3(0.42, 0.56, 0.86) - range * 0.14, smoothstep(-0.07, 0.12, r.y));
      colour = mix(colour, rock, (1.0 - smoothstep(-0.001, 0.001, r.y - ridge)) * smoothstep(-0.15, -0.05, r.y));
    }
  }
#endif
  colour += SUNLIGHT * 3.0 * smoothstep(0.9990, 0.9995, dot(r, sun));
  pixel = vec4(display(mix(colour, DEEP, submerged * 0.7)), 1.0);
}`;

export const LEVEL_VERTEX = `
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 facing;
layout(location = 2) in vec4 colourAndPattern;
layout(location = 3) in vec4 edgesAndHeight;
uniform mat4 toClip;
uniform vec4 pose;
out vec3 at, normal;
out vec2 uv;
out vec4 margins;
flat out vec4 material;
void main() {
  float s = sin(pose.w), c = cos(pose.w);
  mat3 turn = mat3(c, 0, -s, 0, 1, 0, s, 0, c);
  at = turn * position + pose.xyz;
  normal = turn * facing;
  uv = abs(facing.y) > 0.5 ? position.xz : abs(facing.x) > abs(facing.z) ? position.zy : position.xy;
  material = colourAndPattern;
  margins = edgesAndHeight;
  gl_Position = toClip * vec4(at, 1.0);
  gl_Position.z += 0.0008 * (1.0 - abs(facing.y)); // or buried sides would glint through a floor's seams
}`;

export const PATTERNS = { tiles: 0, panels: 1, ice: 2, mud: 3, stripes: 4 };

export const LEVEL = `${LIGHTING}
in vec3 at, normal;
in vec2 uv;
in vec4 margins;
flat in vec4 material;

// Lines that fade, rather than shimmer, once they are thinner than a pixel.
float grid(vec2 blur, vec2 spacing, float width) {
  vec2 away = abs(fract(uv / spacing + 0.5) - 0.5) * spacing;
  vec2 line = (1.0 - smoothstep(width - blur, width + blur, away)) * min(vec2(1.0), 2.0 * width / blur);
  return max(line.x, line.y);
}
void main() {
  vec3 n = normalize(normal) * (gl_FrontFacing ? 1.0 : -1.0), colour = material.rgb;
  vec2 blur = fwidth(uv) + 1e-5;
  float edge = min(margins.x, min(margins.y, margins.z));
  float rim = 1.0 - smoothstep(0.035, 0.05 + max(blur.x, blur.y), edge);
  float gloss = 0.0;
  int pattern = int(material.a + 0.5);
  if (pattern == ${PATTERNS.tiles}) {
    colour *= 0.975 + 0.04 * hash(floor(uv + 0.001)) + 0.035 * mod(floor(uv.x / 4.0 + 0.001) + floor(uv.y / 4.0 + 0.001), 2.0);
    colour *= 1.0 - max(0.17 * grid(blur, vec2(1.0), 0.012), 0.3 * grid(blur, vec2(4.0), 0.025));
    rim = 0.0;
  } else if (pattern == ${PATTERNS.panels}) {
    colour *= 1.0 - 0.14 * grid(blur, vec2(n.y > 0.5 ? 1.0 : 2.0, 1.0), 0.012);
  } else if (pattern == ${PATTERNS.ice}) {
    float crack = abs(noise(uv * 0.8 + 0.25 * noise(uv * 3.0)) - 0.5);
    colour = mix(colour * (0.9 + 0.15 * noise(uv * vec2(0.4, 2.0))), vec3(1.0), 0.7 - 0.7 * smoothstep(0.0, 0.012 + 0.3 * blur.x, crack));
    gloss = 0.9;
  } else if (pattern == ${PATTERNS.mud}) {
    float lumps = noise(uv * 1.4) * 0.65 + noise(uv * 4.5) * 0.35;
    colour *= 0.72 + 0.55 * lumps;
    n = normalize(n + vec3(lumps - 0.5, 0.0, noise(uv * 3.0 + 7.0) - 0.5) * 0.4);
    gloss = 0.3 * (1.0 - smoothstep(0.3, 0.45, lumps));
    rim = 0.0;
  } else {
    float stripe = smoothstep(-4.0, 4.0, sin((uv.x + uv.y) * 9.0) / (blur.x * 2.0 + 0.01));
    colour = mix(colour, vec3(0.2, 0.22, 0.28), stripe * (1.0 - smoothstep(0.25, 0.26 + blur.x, edge)));
  }
  colour *= 1.0 + 0.13 * rim;
  colour *= 1.0 - 0.22 * exp(-1.6 * max(margins.w, 0.0)) * (1.0 - abs(n.y)); // walls darken towards their foot
  pixel = vec4(fogged(shade(colour, at, n, gloss), at), 1.0);
}`;

export const WATER = `${LIGHTING}
in vec3 at;
float swell(vec2 p) { return noise(p * 1.3 + time * 0.5) + 0.5 * noise(p * 2.9 - time * 0.7); }
void main() {
  float here = swell(at.xz);
  vec3 n = normalize(vec3(here - swell(at.xz + vec2(0.1, 0)), 0.9, here - swell(at.xz + vec2(0, 0.1))));
  vec3 ray = normalize(at - eye);
  float mirror = 0.75 * pow(1.0 - abs(dot(ray, n)), 4.0), crest = 1.0 - smoothstep(0.0, 0.045, abs(here - 0.78));
  vec3 colour = mix(shade(vec3(0.08, 0.52, 0.72), at, n, 0.8), sky(reflect(ray, n)), mirror) + 0.14 * crest;
  pixel = vec4(fogged(colour, at), 1.0) * (0.6 + 0.4 * mirror);
}`;

export const SHAPE_VERTEX = `
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 facing;
layout(location = 2) in vec3 origin;
layout(location = 3) in vec3 x;
layout(location = 4) in vec3 y;
layout(location = 5) in vec3 z;
layout(location = 6) in vec4 colourAndAmount;
uniform mat4 toClip;
out vec3 at, normal;
flat out vec4 paint;
invariant gl_Position;
void main() {
  mat3 shape = mat3(x, y, z);
  at = origin + shape * position;
  normal = shape * (facing / vec3(dot(x, x), dot(y, y), dot(z, z)));
  paint = colourAndAmount;
  gl_Position = toClip * vec4(at, 1.0);
}`;

const SHAPE_INPUTS = 'in vec3 at, normal;\nflat in vec4 paint;';

// The amount is how much the shape glows.
export const SOLID = `${LIGHTING}${SHAPE_INPUTS}
void main() {
  vec3 lit = shade(paint.rgb, at, normalize(normal), 0.3);
  pixel = vec4(fogged(mix(lit, paint.rgb * paint.rgb * 1.8, paint.a), at), 1.0);
}`;

// The amount is the shape's opacity.
export const GLOW = `${ATMOSPHERE}${SHAPE_INPUTS}
void main() {
  float rim = 1.0 - abs(dot(normalize(normal), normalize(eye - at)));
  pixel = vec4(paint.rgb + 0.25 * rim * rim, 1.0) * min(1.0, paint.a * (0.75 + 0.9 * rim * rim));
}`;
