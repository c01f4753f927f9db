// Package ability gives a game's abilities their cooldowns, charges, costs, cast times and channels.
// All of it is predicted, so an ability answers at once, and fires at the same rate at any ping or
// frame rate.
//
// An [Ability] is data. [Ability.Define] says what it does, in [Hooks] that run inside the move. The
// game's input system calls [Ability.Press] or [Ability.Hold], for a player or for a character that
// the server controls.
//
// # The life of a use
//
//	press ─▶ cast ─▶ fire ─▶ channel, with a pulse at each Period ─▶ end
//
// An ability fires when its cast is complete, or at once if it has no cast. Only then does it pay its
// Cost and spend a charge, so an interrupted cast costs nothing. Spent charges come back one at a time,
// each after the Cooldown. Time is counted within a move, so no part of a frame is lost between uses.
//
// A character has one cast or channel at a time. It is interrupted by a stun or anything else that
// blocks abilities, by the player's [Cancel], by the effect [Interrupt] and by [Caster.Interrupt]. An
// ability can add more causes: BreaksOnMove, NeedsHold, and another ability's WhileBusy. A knockback
// interrupts an ability that has Root or BreaksOnMove.
//
// A press that comes too early waits for up to 150 ms. If the ability still cannot start, the owner hears
// [Refused] with the reason. Only the newest press waits. A stun hides the input, so a press during a stun
// neither waits nor is Refused.
//
// # Costs
//
// A cost names a [Resource], such as mana or rage, or [Stamina]. For a count in the game's own predicted
// state, such as ammunition, test it in Hooks.Can and take from it in Hooks.Fire. Stamina is regained
// once a move, so an ability that waits only for stamina may fire up to a frame late.
//
// # What to draw
//
//	Hotbar        List and Ability.Status; the events Refused and Recharged   owner and server
//	Mana bar      Resource.Amount                                             owner and server
//	Cast bar      the component Casting; the events Started and Ended         everyone
//	Muzzle flash  the event Fired                                             everyone
//
// # Kinds, tuning and saves
//
// Each Ability and each Resource is a plugin, known by its Name. A systems.Kind has the abilities that its
// plugins define, and can list its own version of any. systems.Tune with a function of *Ability or
// *Resource is called for each, so test the Name. Saves keep cooldowns, resources and a cast under way.
//
// The step is "ability", in phase Abilities before "sprint".
package ability
