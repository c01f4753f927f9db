// ESLint checks every JavaScript and TypeScript file in the repository, but for generated files and those that v0.1.0 had.

import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';

// This list is closed: a new file is linted, and is never added here.
const RELEASED_BEFORE_LINTING = [
  'examples/arena/internal/web/static/draw/effects.js',
  'examples/arena/internal/web/static/draw/figure.js',
  'examples/arena/internal/web/static/draw/gl.js',
  'examples/arena/internal/web/static/draw/level.js',
  'examples/arena/internal/web/static/draw/poses.js',
  'examples/arena/internal/web/static/draw/renderer.js',
  'examples/arena/internal/web/static/draw/scene.js',
  'examples/arena/internal/web/static/draw/shaders.js',
  'examples/arena/internal/web/static/draw/shapes.js',
  'examples/arena/internal/web/static/draw/vec.js',
  'examples/arena/internal/web/static/input.js',
  'examples/arena/internal/web/static/main.js',
  'examples/arena/internal/web/static/pace.js',
  'examples/arena/internal/web/static/ui/dom.js',
  'examples/arena/internal/web/static/ui/graph.js',
  'examples/arena/internal/web/static/ui/hud.js',
  'examples/arena/internal/web/static/ui/lab.js',
  'examples/arena/internal/web/static/ui/labels.js',
  'examples/arena/internal/web/static/ui/notice.js',
];

export default [
  { ignores: RELEASED_BEFORE_LINTING },
  { ignores: ['host/page/static/surefoot/', '**/*.d.ts'] },
  js.configs.recommended,
  ...typescript.configs.recommended.map((config) => ({ ...config, files: ['**/*.ts'] })),
  { rules: { eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error' } },
  { files: ['**/*.js'], languageOptions: { globals: globals.browser } },
  { files: ['**/*.mjs', '**/*.cjs'], languageOptions: { globals: globals.node } },
];
