package main

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/surefoot-go/surefoot/examples/arena/internal/misuse"
	"github.com/surefoot-go/surefoot/session/store"
	"github.com/surefoot-go/surefoot/session/store/folder"
	"github.com/surefoot-go/surefoot/session/store/postgres"
)

// storeWait is how long a database has to answer at the start.
const storeWait = 30 * time.Second

// mayHoldPassword matches a database's address, even a mistyped one or one with no scheme.
// The colon of a Windows drive does not count.
var mayHoldPassword = regexp.MustCompile(`(?is)(..:|:[^/\\]).*@|^postgres(ql)?:|password\s*=`)

func isPostgres(address string) bool {
	return strings.HasPrefix(address, "postgres://") || strings.HasPrefix(address, "postgresql://")
}

func isFolder(address string) bool {
	return !strings.Contains(address, "://") && !mayHoldPassword.MatchString(address)
}

// openStore opens what -store names.
func openStore(ctx context.Context, address string) (_ store.Store, release func(), _ error) {
	if isPostgres(address) {
		ctx, cancel := context.WithTimeout(ctx, storeWait)
		defer cancel()
		database, err := postgres.Open(ctx, address)
		if err != nil {
			return nil, nil, fmt.Errorf("-store: %w", err)
		}
		return database, database.Close, nil
	}
	// Taken as a folder, a mistyped address would start every player afresh, and put its password in the log.
	if !isFolder(address) {
		return nil, nil, misuse.Errorf("-store wants a folder, or an address that starts with postgres://")
	}
	files, err := folder.Open(address)
	if err != nil {
		return nil, nil, fmt.Errorf("-store: %w", err)
	}
	return files, func() {}, nil
}

// hidePasswords is for an error that quotes an argument, such as an address whose -store was left out.
func hidePasswords(text string, args []string) string {
	for _, arg := range args {
		if mayHoldPassword.MatchString(arg) && strings.ContainsAny(arg, "@=") {
			text = strings.NewReplacer(strconv.Quote(arg), "(an address)", arg, "(an address)").Replace(text)
		}
	}
	return text
}
