// Package v010 is a game written against release v0.1.0, on its public API
// alone. Its tests pass at that release, and must pass unedited in every later
// one: a test in internal/project holds these files to their checksum.
package v010
