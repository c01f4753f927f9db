package clientauth

// Names for ecs.Before and ecs.After.
const (
	// ExpireSystem drops each Stack's ended grants and refills its budget, in
	// ecs.Receive once the server's clock has advanced.
	ExpireSystem = "clientauth.expire"
	// HookName is the hook on systems.OnClaim, and the one on systems.AfterReplay.
	HookName = "clientauth"
)
