package modifier

// Names for ecs.Before and ecs.After.
const (
	// RestrictStep roots and stuns, in phase Prepare.
	RestrictStep = "modifier.restrict"
	// AskStep reads the owner's requests, in phase Abilities.
	AskStep = "modifier.ask"
	// StepName is the step that scales the move, in phase Adjust.
	StepName = "modifier"
	// AllowSystem consults each Kind.Allow, in ecs.Simulate. Only a server with
	// such a kind has it.
	AllowSystem = "modifier.allow"
)
