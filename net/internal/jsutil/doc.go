// Package jsutil lets goroutines in a browser call its promise-based APIs.
package jsutil
