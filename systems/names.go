package systems

// The names of a server's systems, in the order that they run. Order your own
// against them with ecs.Before and ecs.After.
const (
	// ServerReceive takes in new clients, their moves and their messages.
	ServerReceive = "server.receive"
	// ServerMove runs every character's moves.
	ServerMove = "server.move"
	// ServerCheck compares the results with the owners', runs overdue effects and
	// idle moves, and gives the game the tick's events. Only a system that is
	// ordered before it comes between it and ServerMove.
	ServerCheck = "server.check"
	// ServerInterpolate writes components.Shown for the Draw phase, unless the server is dedicated.
	ServerInterpolate = "server.interpolate"
	// ServerDespawn emits Despawned for the characters of clients that have left.
	ServerDespawn = "server.despawn"
	// ServerCorrect sends owners their characters, corrections and effects.
	ServerCorrect = "server.correct"
	// ServerTunings copies to proxies the tuned parameters that they need, in an app with Tunable.
	ServerTunings = "server.tunings"
	// ServerReplicate sends snapshots.
	ServerReplicate = "server.replicate"
	// ServerShow writes components.Shown of the characters that have moved since the Draw
	// phase, which on a dedicated server is all of them.
	ServerShow = "server.show"
	// ServerFaults returns the errors that the frame has gathered.
	ServerFaults = "server.faults"
)

// The names of a client's systems, in the order that they run.
const (
	// ClientReceive takes in the server's packets.
	ClientReceive = "client.receive"
	// ClientReconcile applies a correction, and runs the later moves again.
	ClientReconcile = "client.reconcile"
	// ClientPredict turns the frame's input into moves, and runs them.
	ClientPredict = "client.predict"
	// ClientSmooth writes components.Shown of the client's own character.
	ClientSmooth = "client.smooth"
	// ClientInterpolate shows every other entity.
	ClientInterpolate = "client.interpolate"
	// ClientSend sends moves and acknowledgements.
	ClientSend = "client.send"
	// ClientDespawn removes the entities for which Despawned has been emitted.
	ClientDespawn = "client.despawn"
	// ClientStatus returns the end of the connection, and the errors that the frame has gathered.
	ClientStatus = "client.status"
)

// The names of the framework's own steps.
const (
	// MotorStep moves the character, in the Motion phase.
	MotorStep = "motor"
	// FacingStep turns its body, in the Finish phase.
	FacingStep = "facing"
)
