package postgres

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
)

// migrations take the table from each format to the next. Never change one that has been released.
var migrations = []string{
	// Half of each page is left empty, so that a row's next version fits beside it and the index is not touched.
	`CREATE TABLE surefoot_characters (
		player     text COLLATE "C" PRIMARY KEY,
		version    bigint NOT NULL CHECK (version > 0),
		save       bytea NOT NULL,
		state      text NOT NULL,
		holder     text NOT NULL,
		lease_ends timestamptz NOT NULL
	) WITH (fillfactor = 50)`,
}

// formatComment is the table's comment, which says how many migrations it has had.
const formatComment = "Surefoot characters, format %d"

// migrate holds a lock until its transaction ends, since a fleet's servers start together.
func migrate(ctx context.Context, tx pgx.Tx) error {
	// Each statement must see what the last holder of the lock committed, whatever the database's default.
	if _, err := tx.Exec(ctx, `SET TRANSACTION ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock(hashtext('surefoot_characters'))`); err != nil {
		return err
	}
	var comment *string
	err := tx.QueryRow(ctx, `
		SELECT (SELECT coalesce(obj_description(oid, 'pg_class'), '') FROM pg_class
		WHERE relname = 'surefoot_characters' AND pg_table_is_visible(oid))`).Scan(&comment)
	if err != nil {
		return err
	}
	format := 0
	if comment != nil {
		if _, err := fmt.Sscanf(*comment, formatComment, &format); err != nil || format < 1 {
			return fmt.Errorf("the table surefoot_characters has the comment %q, want one such as %q", *comment, fmt.Sprintf(formatComment, 1))
		}
	}
	if format > len(migrations) {
		return fmt.Errorf("the table surefoot_characters is in format %d, and this build reads up to %d", format, len(migrations))
	}
	for ; format < len(migrations); format++ {
		mark := fmt.Sprintf("; COMMENT ON TABLE surefoot_characters IS '"+formatComment+"'", format+1)
		if _, err := tx.Exec(ctx, migrations[format]+mark); err != nil {
			return fmt.Errorf("bringing the table surefoot_characters to format %d: %w", format+1, err)
		}
	}
	return nil
}
