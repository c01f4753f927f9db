package gait

// StepName names the plugin's step in phase Abilities, for ecs.Before and ecs.After.
const StepName = "gait"
