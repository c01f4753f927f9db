// Package animator gives every character a [View]: the clip that it plays and how
// far, the way that its player wishes to go, and the slope of its floor. Owners,
// proxies and the server all have one.
//
// A clip is a curve of package forced. Proxies are told when it began and run its
// time themselves, and they find the floor in their own copy of the level, so only
// a change of clip or of wish is sent. List [Plugin] on the server and on every
// client. The step is "animator", in phase Finish, and "animator.show" writes Views.
package animator
