package gltffile

import (
	"bytes"
	"math"
	"strconv"
)

// plainIntegers respells whole numbers such as 4.0 and 1e3 in valid JSON. Writers
// with one number type emit them for indices and counts, and encoding/json refuses that.
func plainIntegers(text []byte) []byte {
	plain := make([]byte, 0, len(text))
	for len(text) > 0 {
		token := text[:1]
		switch c := text[0]; {
		case c == '"':
			token = text[:closingQuote(text, 0)+1]
		case c >= '0' && c <= '9':
			token = text[:len(text)-len(bytes.TrimLeft(text, "0123456789.eE+-"))]
			if x, err := strconv.ParseFloat(string(token), 64); err == nil && x == math.Trunc(x) && x <= math.MaxUint32 {
				plain, text = strconv.AppendUint(plain, uint64(x), 10), text[len(token):]
				continue
			}
		}
		plain, text = append(plain, token...), text[len(token):]
	}
	return plain
}

// closingQuote returns the end of the JSON string that opens at i.
func closingQuote(text []byte, i int) int {
	for i++; i < len(text) && text[i] != '"'; i++ {
		if text[i] == '\\' {
			i++
		}
	}
	return i
}
