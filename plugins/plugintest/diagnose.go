package plugintest

import "slices"

// The likely causes. Each says what to do.
const (
	causeClock        = "the wall clock. Count Move.Delta down in predicted state, or read Move.Time."
	causeRandom       = "global randomness. Draw from Move.Rand, which owner and server share."
	causeMapOrder     = "map order, which Go shuffles. Range over a slice, or over sorted keys."
	causeHiddenState  = "state kept in a closure, a plugin's field or a package variable, which no replay restores. Move it into a systems.Predicted component."
	causePlainRead    = "a read of a component or resource that is not predicted, and differs between owner and server. Make it systems.Predicted, or deliver it with systems.Apply."
	causeRole         = "a step that acts otherwise on the server. To overrule the owner, also call systems.Apply from a handler in the same tick."
	causeUnsteady     = "something that changes from run to run: the wall clock, global randomness, map order or a package variable."
	causeCounter      = "a side effect outside events: a step adds to a variable, and a move may run many times. Emit a systems.Event, and do it in the handler."
	causeEmit         = "ecs.Emit from a step, which fires each time that the move is run. Declare a systems.Event, and use its Emit."
	causePlainWrite   = "a side effect outside events: no replay undoes a write to a plain component. Make it systems.Predicted, or write it in the handler of a systems.Event."
	causeNotFinite    = "a division by zero or the like, such as normalizing a zero vector. exact.Normalize is safe."
	causePanic        = "code that trusts its input or state. A client can send any value in an input's range."
	causeDelivery     = "ecs.Emit of a type that is also a systems.Event, from a step, a system or a handler. Let its EventHandle alone emit it."
	causeOwnerWrite   = "a system or event handler that writes predicted state on the owner. Do it in a step, or from the server with systems.Apply."
	causeOutsideSteps = "an effect or hook that gives owner and server different results. It is bound by the same rules as a step."
)

// diagnose finds the cause of a divergence. Whether the match repeats says what
// kind of cause it is, and the step's source says which.
func diagnose(t *trial) {
	f := t.fault
	if f.cause != "" || f != t.divergence {
		return
	}
	f.cause = causeHiddenState
	// A match can repeat by chance, where few of its moves are at fault.
	suspects := []string{causeHiddenState, causeRole, causePlainRead, causeClock, causeRandom, causeMapOrder}
	if play(t.config, t.index).digest != t.digest {
		f.cause, suspects = causeUnsteady, []string{causeClock, causeRandom, causeMapOrder, causeHiddenState}
	}
	if f.step == nil {
		return
	}
	clues := library{}.read(f.step)
	for _, cause := range suspects {
		if i := slices.IndexFunc(clues, func(c clue) bool { return c.cause == cause }); i >= 0 {
			f.cause, f.source = cause, clues[i].source
			return
		}
	}
}

// sourceFault finds what is wrong however a match goes: a side effect leaves no
// trace in the state, and a match is over before the wall clock moves much.
func sourceFault(steps []*step) *fault {
	sources := library{}
	for _, s := range steps {
		clues := sources.read(s)
		if slices.ContainsFunc(clues, func(c clue) bool { return c.cause == causeRole }) {
			continue // the server runs a move once, and may do there what the owner may not
		}
		for _, c := range clues {
			if slices.Contains([]string{causeClock, causeRandom, causeEmit, causeCounter}, c.cause) {
				return &fault{what: "a step reaches outside its move", step: s, cause: c.cause, source: c.source}
			}
		}
	}
	return nil
}
