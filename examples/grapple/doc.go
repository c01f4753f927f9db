// Package grapple is a worked example of an ability that asks the level and shows itself to other
// players: a hook that pulls its owner, at 20 m/s, to where the view hits the level within 30 m. The
// anchor stays where it struck, even on a platform.
package grapple
