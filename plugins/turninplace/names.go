package turninplace

// Names for ecs.Before and ecs.After.
const (
	// StepName is the step that turns the body, in phase Finish.
	StepName = "turninplace"
	// ProxySystem fills in proxies' State.Time and State.Rate, in ecs.Simulate.
	ProxySystem = "turninplace.proxies"
)
