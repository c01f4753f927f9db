// Package turninplace keeps a standing character's feet planted while its player
// looks about, and turns it in steps that an animation can match.
//
// List [Plugin], and give [State] to the animator. It has no input. The owner and
// the server each simulate it and send nothing extra. Proxies get the offset in
// 16 bits and the rest in 11, each only as it changes, and keep the time themselves.
//
// # Standing
//
// While a character stands still its body stays put, and the offset is the view
// less the body. At 60° a turn starts, with the largest [Step] that the offset
// reaches. The step's curve turns the body, and a recovery follows, which a new
// turn may cut short. A turn plays at 1.3 once the offset has reached the clamp,
// and at 1.7 while the view is on the other side.
//
//	Step  Turn s  Recovery s
//	60°   0.6     0.3
//	90°   0.7     0.3
//	180°  0.9     0.3
//
// # Sets and sides
//
// Plugin.RightSteps give turns to the right their own sizes and curves. Plugin.Sets
// hold other steps and angles, among which Plugin.ChooseSet picks in each move, as
// by stance. A turn that is under way finishes on the curve that it began with, and
// [Chosen] says which set that is, in 4 more bits. A narrower clamp does not snap the body.
//
// # Facing
//
// The character's components.Settings choose among three ways to face:
//
//	                Target          Clamp at 135°                   While moving
//	FollowView      the view        drags the body at once          the offset is gone within 1 s
//	TurnToView      the view        drags the body at IdleTurnRate  turns at TurnRate
//	TurnToMovement  the last stick  none                            turns at TurnRate
//
// # Locks and pauses
//
// A stun, or anything else that sets NoTurn, makes a character [Locked], and so
// does an earlier step that sets OwnFacing. A forced move makes it [Paused]. The
// game has its say in Plugin.Decide.
//
// The step is "turninplace", in phase Finish before "facing".
package turninplace
