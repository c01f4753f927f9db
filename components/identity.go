package components

// NetID names an entity in every world that has it. Zero names none. Predicted
// state, events and messages refer to entities by it.
type NetID uint32

// ClientID names a connection for as long as the server runs. Zero names none.
type ClientID uint32

// Role is what this world may do with an entity.
type Role uint8

// The roles.
const (
	// Authority is every networked entity on the server.
	Authority Role = iota
	// Predicted is the character that this client controls.
	Predicted
	// Proxy is any other entity on a client. It is shown a little in the past.
	Proxy
)

// Owner says which client is sent an entity's owner-only fields. On the server,
// a character has its owner here and the game sets it on other entities.
// On a client, only its own entities have a Client other than zero.
type Owner struct{ Client ClientID }

// Account says whose a character is, for limits that must outlast the character, such as the most pieces
// that a player may build. Characters with the same ID share such limits. Only the server has it. A
// keeper gives it to each player's character, and a game that admits players by itself can do the same.
type Account struct{ ID uint64 }
