// Package ladder lets characters climb. It is a movement mode, written with
// systems.Mode, and needs no input of its own.
//
// A ladder is a box zone with collision.LadderTag, whose -Z face is climbed from inside.
// Level loaders make such zones, and so can scenery.Mark. Plugin.Ladders adds more.
//
// A character grabs a ladder by walking, jumping or swimming into it, or by walking off the floor at its top. A
// long move that carries the character right past a ladder still grabs it, unless the move ends in a landing. Then:
//
//   - The stick towards the ladder climbs at 2.5 m/s, and away from it descends.
//     With the view more than 45° down, both descend. Input.Rise works too.
//   - The stick to one side moves along the rungs, and off their end.
//   - At the top it steps onto the floor, and at the bottom onto the ground. On a stack
//     of ladders it goes on to the next.
//   - A jump leaves at 3 m/s backwards, and with the character's own jump speed.
//   - Scale.Speed scales the climb. A root or a stun holds it where it is.
//   - A knockback, a forced move or a teleport takes it off. After a knockback, a forced move or a
//     jump, it grabs nothing for 0.4 s.
//
// A climber goes both ways through one-way floors, and stands on one at the top. In a
// side-scroller a ladder with a Yaw of 0 lies in the character's plane: Input.Rise climbs it,
// and draws a climber in from its edges, clear of a wall beside it.
//
// A ladder that moves or turns carries its climber, who leaves with the ladder's velocity.
// A body that moves the same way, such as the ship that the ladder is on, becomes the climber's deck.
//
// The climber's body faces the ladder. Other players see [State], and the mode in
// components.Movement. A ladder blocks nothing: the wall behind it is the level's.
package ladder
