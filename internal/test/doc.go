// Package test has no code. The packages under it hold the tests that span the module,
// and the helpers that several packages' tests share. No product code imports them.
//
// Tests of the whole:
//
//   - project checks the repository: the direction of imports, what a small program links,
//     the manual's links and quoted code.
//   - manual runs the manual's code that is not quoted from an example.
//   - determinism plays one long match with every plugin, and pins a hash of the result. CI runs
//     it on four targets.
//   - soak plays a whole game with the features mixed at random. The -soak flag makes it longer.
//   - cost has benchmarks of each feature at two sizes.
//   - stored opens the saves, recordings and kind files that earlier releases wrote.
//   - platformertest plays examples/platformer in a browser.
//   - threejstest plays a copy of examples/threejs in a browser.
//
// Helpers, each apart so that a test links only the dependency that it needs:
//
//   - browsertest drives headless Chromium or Firefox.
//   - agonestest is a stand-in for the Agones sidecar.
//   - effort lets a plain run play fewer seeds and shorter matches than CI does.
//   - seeded fixes the seed of property tests.
//
// A test of one feature lives beside that feature, and plays its match on
// plugins/plugintest/harness, the package that games use for their own tests.
package test
