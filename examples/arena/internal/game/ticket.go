package game

import "strings"

// TicketMark begins the fragment of a page's URL that holds a ticket. A browser sends no fragment to a server.
const TicketMark = "#ticket="

// TicketLink returns the URL at which a server's page joins with a ticket.
func TicketLink(address, ticket string) string {
	page, _, _ := strings.Cut(address, "#")
	return page + TicketMark + ticket
}
