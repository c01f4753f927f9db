package forced

// StepName names the plugin's step in phase Motion, for ecs.Before and ecs.After.
const StepName = "forced"
