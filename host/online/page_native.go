//go:build !js

package online

func pageOrigin() string { return "" }

func (*Link) attachToPage() {}
