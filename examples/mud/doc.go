// Package mud is a worked example of a custom modifier: zones that slow whoever
// wades through them, and more so where they overlap. docs/tutorial-modifier.md
// explains it.
package mud
