// Package threejstest plays a copy of examples/threejs in Chromium. .ci/threejs makes the copy.
package threejstest
