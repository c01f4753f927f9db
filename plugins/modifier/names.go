package modifier

// Names for ecs.Before and ecs.After.
const (
	// SteerStep calls each Behaviour.Steer, in phase Steer. Only an app with such a kind has it.
	SteerStep = "modifier.steer"
	// RestrictStep roots and stuns, in phase Prepare.
	RestrictStep = "modifier.restrict"
	// AskStep reads the owner's requests, in phase Abilities.
	AskStep = "modifier.ask"
	// StepName is the step that scales the move, in phase Adjust.
	StepName = "modifier"
	// FinishStep calls each Behaviour.Finish, in phase Finish. Only an app with such a kind has it.
	FinishStep = "modifier.finish"
	// AllowSystem consults each Kind.Allow, in ecs.Simulate. Only a server with
	// such a kind has it.
	AllowSystem = "modifier.allow"
)
