package stamina

// Names for ecs.Before and ecs.After.
const (
	// SprintStep forbids a tired character to sprint, in phase Abilities just before sprint's step.
	SprintStep = "sprint.stamina"
	// StepName is the step that drains and regains, in phase Adjust.
	StepName = "stamina"
)
