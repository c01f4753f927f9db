// The little of WebGL2 that needs wrapping.

const PRELUDE = '#version 300 es\nprecision highp float;\nprecision highp sampler2DShadow;\n';

/** Compiles a program. The result selects it and sets whichever of the given uniforms it has. */
export function program(gl, vertex, fragment) {
  const linked = gl.createProgram();
  const shaders = [[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, fragment]].map(([type, source]) => {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, PRELUDE + source);
    gl.compileShader(shader);
    gl.attachShader(linked, shader);
    return shader;
  });
  gl.linkProgram(linked);
  if (!gl.getProgramParameter(linked, gl.LINK_STATUS) && !gl.isContextLost()) {
    throw new Error(gl.getProgramInfoLog(linked) + shaders.map((shader) => gl.getShaderInfoLog(shader)).join(''));
  }
  const setters = {
    [gl.FLOAT]: (at, value) => gl.uniform1f(at, value),
    [gl.FLOAT_VEC3]: (at, value) => gl.uniform3fv(at, value),
    [gl.FLOAT_VEC4]: (at, value) => gl.uniform4fv(at, value),
    [gl.FLOAT_MAT4]: (at, value) => gl.uniformMatrix4fv(at, false, value),
  };
  const uniforms = Array.from({ length: gl.getProgramParameter(linked, gl.ACTIVE_UNIFORMS) }, (_, i) => {
    const { name, type } = gl.getActiveUniform(linked, i);
    return { name, set: setters[type], at: gl.getUniformLocation(linked, name) };
  });
  return (values) => {
    gl.useProgram(linked);
    for (const { name, set, at } of uniforms) {
      if (name in values) set(at, values[name]);
    }
  };
}

/** Adds a buffer of interleaved floats to the bound vertex array, from attribute `first` on. */
export function attributes(gl, data, sizes, { first = 0, perInstance = false } = {}) {
  const buffer = gl.createBuffer();
  gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
  gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(data), gl.STATIC_DRAW);
  const stride = sizes.reduce((a, b) => a + b) * 4;
  let offset = 0;
  sizes.forEach((size, i) => {
    gl.enableVertexAttribArray(first + i);
    gl.vertexAttribPointer(first + i, size, gl.FLOAT, false, stride, offset);
    gl.vertexAttribDivisor(first + i, perInstance ? 1 : 0);
    offset += size * 4;
  });
  return buffer;
}

/** Makes a depth texture to draw into, and leaves it bound for sampling. */
export function shadowTarget(gl, size) {
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT24, size, size);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
  const framebuffer = gl.createFramebuffer();
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, texture, 0);
  return framebuffer;
}
