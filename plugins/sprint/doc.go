// Package sprint lets a character run faster, at one of several levels.
//
// List [Plugin], and write the level that the player wants to the character's
// [Input]. [State] has the level in force, on the owner, the server and proxies.
//
// A character sprints while it wants to, pushes the stick within 50° of its view,
// and is on foot: a jump or a fall does not end a sprint, but a root, swimming,
// flying or a custom mode such as a ladder does. The game and other plugins can
// [Veto] a level, or forbid all with a Move.SprintScale of zero in an earlier step.
// Packages stance, gait and stamina do so while the character crouches, aims or has no stamina.
//
//	Level  Speed m/s  Acceleration m/s²  Braking m/s²
//	1      8.6        24                 20.48
//	2      11         24                 20.48
//
// A character whose own run is faster than a level keeps that speed.
//
// List [Pacing] too, and [Pace] tells an animator or a step whether a sprint is at speed.
// Pacing can also withhold a level's acceleration until then.
//
// With Plugin.HoldOutsideAngle, a sprint whose stick strays is [Held]: it gives no
// speed and costs no stamina, and resumes with no event or hook. It must still start
// within the angle.
//
// The step is "sprint", in phase Abilities, and sets its gait with priority 20.
package sprint
