package wire

import (
	"fmt"
	"hash/fnv"
	"reflect"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/surefoot-go/surefoot/internal/state/schema"
)

const (
	// A longer value, or a longer slice, is compared by its hash.
	longValue = 200
	longSlice = 16
	// maxConfigDepth ends the walk of a config that points to itself.
	maxConfigDepth = 8
	// maxNamed is how many differences a refusal spells out.
	maxNamed = 4
)

// Fact is one thing that a server and its clients must agree on, such as a field's type or a
// plugin's parameter.
type Fact struct{ Name, Value string }

// Facts is a list of facts. The handshake compares the client's list with the server's.
type Facts []Fact

// Add adds one fact.
func (l *Facts) Add(name, value string) {
	if len(value) > longValue {
		digest := fnv.New64a()
		digest.Write([]byte(value))
		value = fmt.Sprintf("hash %016x", digest.Sum64())
	}
	*l = append(*l, Fact{Name: name, Value: value})
}

// AddLayout adds a type's fields and their order. An array counts as one field.
func (l *Facts) AddLayout(role string, layout *schema.Layout) {
	var names []string
	counts, signatures := map[string]int{}, map[string]string{}
	for _, field := range layout.Fields {
		name := withoutIndexes(field.Path)
		if counts[name]++; counts[name] == 1 {
			names, signatures[name] = append(names, name), field.Signature()
		}
	}
	for _, name := range names {
		if counts[name] > 1 {
			signatures[name] = fmt.Sprintf("%d of %s", counts[name], signatures[name])
		}
		l.Add(role+" "+layout.Name+"."+name, signatures[name])
	}
	l.Add(role+" "+layout.Name, "{"+strings.Join(names, ", ")+"}")
}

func withoutIndexes(path string) string {
	parts := strings.Split(path, ".")
	for i, part := range parts {
		parts[i], _, _ = strings.Cut(part, "[")
	}
	return strings.Join(parts, ".")
}

// AddConfig adds the plain values in a config's exported fields. Functions,
// interfaces, channels and fields tagged `net:"-"` are left out.
func (l *Facts) AddConfig(name string, config reflect.Value) { l.addValue(name, config, 0) }

func (l *Facts) addValue(name string, v reflect.Value, depth int) {
	if depth > maxConfigDepth {
		return
	}
	switch v.Kind() {
	case reflect.Pointer:
		l.addValue(name, v.Elem(), depth+1)
	case reflect.Struct:
		for member, value := range v.Fields() {
			if member.IsExported() && member.Tag.Get("net") != "-" {
				l.addValue(name+"."+member.Name, value, depth+1)
			}
		}
	case reflect.Slice, reflect.Array:
		var items Facts
		for i := range v.Len() {
			items.addValue(fmt.Sprintf("%s[%d]", name, i), v.Index(i), depth+1)
		}
		l.addItems(name, items, v.Len())
	case reflect.Map:
		var items Facts
		for item := v.MapRange(); item.Next(); {
			items.addValue(fmt.Sprintf("%s[%v]", name, item.Key()), item.Value(), depth+1)
		}
		sort.SliceStable(items, func(i, j int) bool { return items[i].Name < items[j].Name })
		l.addItems(name, items, v.Len())
	case reflect.String:
		l.Add(name, strconv.Quote(v.String()))
	case reflect.Invalid, reflect.Func, reflect.Interface, reflect.Chan, reflect.UnsafePointer, reflect.Uintptr:
	default:
		l.Add(name, fmt.Sprint(v))
	}
}

func (l *Facts) addItems(name string, items Facts, count int) {
	if count > longSlice {
		l.Add(name, fmt.Sprint(items))
	} else {
		*l = append(*l, items...)
	}
}

// Mismatch says how a client's protocol or facts differ from the server's, or returns "".
func (p *Hello) Mismatch(server Facts) string {
	if p.Version != Version {
		return fmt.Sprintf("protocol version is %d on the server and %d on the client", Version, p.Version)
	}
	return differences(server, p.Facts)
}

// differences says how a client's facts differ from the server's, or returns "".
func differences(server, client Facts) string {
	if slices.Equal(server, client) {
		return ""
	}
	theirs := make(map[string]string, len(client))
	for _, fact := range client {
		theirs[fact.Name] = fact.Value
	}
	var found []string
	for _, fact := range server {
		if value, ok := theirs[fact.Name]; !ok {
			found = append(found, fact.Name+" is missing on the client")
		} else if value != fact.Value {
			found = append(found, fmt.Sprintf("%s is %s on the server and %s on the client", fact.Name, fact.Value, printable(value)))
		}
		delete(theirs, fact.Name)
	}
	for _, fact := range client {
		if _, extra := theirs[fact.Name]; extra {
			found = append(found, printable(fact.Name)+" is missing on the server")
		}
	}
	if len(found) > maxNamed {
		found = append(found[:maxNamed], fmt.Sprintf("and %d more", len(found)-maxNamed))
	}
	return strings.Join(found, "; ")
}

// printable keeps a client's text from forging lines in a log.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if strconv.IsPrint(r) {
			return r
		}
		return '?'
	}, text[:min(len(text), longValue)])
}
