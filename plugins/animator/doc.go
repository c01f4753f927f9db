// Package animator gives every character a [View]: the clip that it plays and how far, the way that its
// player wishes to go, and the slope of its floor. Owners, proxies and the server all have the View.
//
// A clip is a curve of package forced. Proxies are told when it began and run its
// time themselves, and they find the floor in their own copy of the level, so only
// a change of clip or of wish is sent. List [Plugin] on the server and on every
// client. The step is "animator", in phase Finish, and "animator.show" writes Views.
//
// If a character has several forced moves, the View shows the overriding move's clip, or else the
// newest additive move's. So a clip on the spot, played as Additive, serves for an attack. Speed and
// mode are in components.Movement, and a turn in place is in turninplace.State.
//
// At 150 ms, 20 ms of jitter and 3% loss, a proxy's time stays within 9 ms of its drawn position, and
// within 22 ms for a late joiner or on a hosted server. A viewer receives about 50 bytes for a clip of
// any length, and nothing for a stick that is steady or turns with the view. A stick that keeps turning by
// itself costs 3 bytes a snapshot. "go test -v ./plugins/animator" prints these measurements.
package animator
