// Package postgres is a store.Store in PostgreSQL, for servers on several machines.
// No other package of the library imports it, so only a game that does compiles pgx.
//
// [Open] creates the table surefoot_characters in the first schema of the search path, and migrates
// a table that an earlier release created. Give each game its own database, or its own schema
// with ?search_path=NAME. Once the table is current, a server's role needs only SELECT, INSERT and UPDATE on it.
package postgres
