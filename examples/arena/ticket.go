package main

import (
	"cmp"
	"crypto/ed25519"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	"github.com/surefoot-go/surefoot/examples/arena/internal/misuse"
	"github.com/surefoot-go/surefoot/ticket"
)

const ticketUsage = `Usage: arena ticket -ticket-key FILE -server ADDRESS [flags] NAME

Does a matchmaker's part: prints a link with which one player can join one server, once.
`

func printTicket(args []string, stdout io.Writer) error {
	var said ticket.Ticket
	f := newFlags("arena ticket", ticketUsage, stdout)
	keyFile := f.String("ticket-key", "", "the PEM `file` of the private key")
	f.StringVar(&said.Server, "server", "", "the `address` that \"arena serve\" prints")
	f.StringVar(&said.Player, "player", "", "the player's `id`; by default its name")
	f.duration(&said.Life, "life", time.Minute, time.Second, 5*time.Minute, "the `time` for which it is good")
	if err := f.parse(args, 1); err != nil {
		return err
	}
	if *keyFile == "" || !strings.Contains(said.Server, "://") || f.Arg(0) == "" {
		return misuse.Errorf("want -ticket-key, -server with an address such as http://host:4433/, and a name")
	}
	name, err := game.ParseName(f.Arg(0))
	if err != nil {
		return misuse.Errorf("%w", err)
	}
	_, key, err := readTicketKey(*keyFile, true)
	if err != nil {
		return err
	}
	said.Player, said.Data = cmp.Or(said.Player, name.String()), game.Token(name.String())
	token, err := ticket.Sign(key, said, time.Now())
	if err == nil {
		_, err = fmt.Fprintln(stdout, game.TicketLink(said.Server, token))
	}
	return err
}

// readTicketKey reads either half of a key or, for one who signs, the private half.
func readTicketKey(path string, signs bool) (ed25519.PublicKey, ed25519.PrivateKey, error) {
	file, err := os.ReadFile(path)
	if err != nil {
		return nil, nil, fmt.Errorf("-ticket-key: %w", err)
	}
	public, private, err := ticket.ParseKey(file)
	if err != nil {
		return nil, nil, fmt.Errorf("-ticket-key %s: %w", path, err)
	}
	if signs && private == nil {
		return nil, nil, fmt.Errorf("-ticket-key %s is a public key, and signing a ticket takes the private one", path)
	}
	return public, private, nil
}
