// Package store is what a keeper.Keeper needs of the place that keeps its players' characters.
//
// Package folder keeps them in files, for the servers of one machine, and package postgres in
// PostgreSQL, for a fleet. [Memory] is for tests. For another database, implement [Store] and
// run storetest.Run on it.
//
// A store knows nothing of the rules for leases. It reads records, replaces a record only if its
// version is the expected one (compare-and-swap), and counts leases down on its own clock, so that
// the servers' clocks need not agree.
package store
