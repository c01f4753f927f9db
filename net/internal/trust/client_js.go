package trust

// CertPool stands in for x509.CertPool: a browser uses its own roots.
type CertPool struct{}
