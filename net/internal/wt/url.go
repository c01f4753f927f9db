// Package wt carries sessions over WebTransport.
package wt

import "fmt"

const defaultPort = "443"

func errURL(text string) error {
	return fmt.Errorf("the URL %q is not of the form https://host:port", text)
}
