import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { defineConfig, type Plugin } from 'vite';

/** The Go server sends NAME.gz as NAME, compressed. */
const gzip: Plugin = {
  name: 'gzip',
  writeBundle({ dir }, bundle) {
    for (const name of Object.keys(bundle).filter((name) => /\.(js|glb)$/.test(name))) {
      const file = join(dir!, name);
      writeFileSync(`${file}.gz`, gzipSync(readFileSync(file)));
      rmSync(file);
    }
  },
};

export default defineConfig({
  plugins: [gzip],
  build: { chunkSizeWarningLimit: 1000 }, // three.js alone is over the default
});
