package ladder

// Names for ecs.Before and ecs.After.
const (
	// GrabStep takes hold of a ladder that is in reach, in phase Motion before ClimbStep.
	GrabStep = "ladder.grab"
	// ClimbStep moves a climber, in phase Motion.
	ClimbStep = "mode." + modeName
	// CatchStep takes hold of a ladder that the motor's move has reached, in phase Motion.
	CatchStep = "ladder.catch"
)

const modeName = "ladder"
