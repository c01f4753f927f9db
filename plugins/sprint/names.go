package sprint

// StepName names the plugin's step in phase Abilities, for ecs.Before and ecs.After.
const StepName = "sprint"
