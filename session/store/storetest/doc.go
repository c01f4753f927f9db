// Package storetest is the conformance test of a store.Store.
package storetest
