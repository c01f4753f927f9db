// Package stance lets a character crouch and lie prone.
//
// List [Plugin], and write the stance that the player wants to the character's
// [Input]. [State] has the stance in force, on the owner, the server and proxies.
//
// Any stance changes directly to any other, as soon as the new capsule fits. Going prone locks the
// stance for 1 s. A prone character cannot jump or crawl off a ledge, and a stunned character stays as
// it is. A character can sprint only while it stands, or in a stance whose [Posture] has a SprintScale.
// [Eye] gives an eye height for each stance.
//
//	Stance  Speed m/s  Acceleration m/s²  Braking m/s²  Height m  Radius m
//	Crouch  3          10                 5.12          1.2       its own
//	Prone   1.68       2.56               5.12          0.8       0.4
//
// Standing uses the character's own components.Settings. No stance makes a character taller than standing, or
// speeds up a character that has chosen a slower gait. No stance is faster than the character's run.
//
// The step is "stance", in phase Abilities after "gait" and before "sprint", and
// sets its gait with priority 30, or 15 in a stance that can sprint.
package stance
