package stamina

// StepName names the plugin's step in phase Adjust, for ecs.Before and ecs.After.
const StepName = "stamina"
