// Package charge is a worked example of an ability that collides with other characters: a rush along
// the facing that stops at the first enemy, and knocks it back. docs/contact.md explains it.
package charge
