package bridge

import "strconv"

// jsonText writes JSON by hand, since package encoding/json would add to every client's download.
type jsonText []byte

func (j *jsonText) raw(text string) { *j = append(*j, text...) }

func (j *jsonText) number(n int) { *j = strconv.AppendInt(*j, int64(n), 10) }

func (j *jsonText) quote(text string) {
	const hex = "0123456789abcdef"
	j.raw(`"`)
	for _, c := range []byte(text) {
		if c < ' ' || c == '"' || c == '\\' {
			*j = append(*j, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		} else {
			*j = append(*j, c)
		}
	}
	j.raw(`"`)
}

// list writes a member of an object, after other members, whose value is an array.
func (j *jsonText) list(name string, length int, element func(i int)) {
	j.raw(`,"` + name + `":[`)
	for i := range length {
		if i > 0 {
			j.raw(",")
		}
		element(i)
	}
	j.raw("]")
}

func (j *jsonText) shape(s *shape) {
	j.raw(`{"kind":"` + s.kind + `","size":`)
	j.number(int(s.goType.Size()))
	if s.elem != nil {
		j.raw(`,"elem":`)
		j.shape(s.elem)
	}
	if s.kind == "array" {
		j.raw(`,"length":`)
		j.number(s.goType.Len())
	}
	if s.kind == "struct" {
		j.list("fields", len(s.fields), func(i int) {
			f := s.fields[i]
			j.open(named{f.name, f.shape})
			j.raw(`,"press":` + strconv.FormatBool(f.isPress) + `,"optional":` + strconv.FormatBool(f.isOptional) + `,"offset":`)
			j.number(int(f.offset))
			j.raw("}")
		})
	}
	j.raw("}")
}

// open begins an object with a name and a shape.
func (j *jsonText) open(n named) {
	j.raw(`{"name":`)
	j.quote(n.name)
	j.raw(`,"shape":`)
	j.shape(n.shape)
}

// describeAll returns all that a page needs to read the exchange. It is Schema in host/page/js/layout.ts.
func (b *bridge) describeAll() string {
	j := &jsonText{}
	entry := func(n named) {
		j.open(n)
		j.raw("}")
	}
	j.raw(`{"version":`)
	j.number(layoutVersion)
	j.list("components", len(b.components), func(i int) { entry(b.components[i].named) })
	j.list("inputs", len(b.inputs), func(i int) { entry(b.inputs[i].named) })
	j.list("topics", len(b.topics), func(i int) { entry(b.topics[i].named) })
	j.list("kinds", len(b.kinds), func(i int) { j.quote(b.kinds[i]) })
	j.list("commands", len(b.commands), func(i int) {
		c := b.commands[i]
		j.open(c.named)
		if c.reply != nil {
			j.raw(`,"reply":`)
			j.shape(c.reply)
		}
		j.raw(`,"role":"` + string(c.role) + `"}`)
	})
	if m := b.modifiers; m != nil {
		j.list("modifiers", len(m.names), func(i int) { j.quote(m.names[i]) })
		j.list("modifierIds", len(m.ids), func(i int) { j.number(int(m.ids[i])) })
	}
	j.raw("}")
	return string(*j)
}
