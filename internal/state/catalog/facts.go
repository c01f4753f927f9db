package catalog

import (
	"fmt"
	"maps"
	"slices"

	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/state/schema"
	"github.com/surefoot-go/surefoot/net"
)

// listFacts lists all that would make two ends simulate or decode differently,
// with what a refusal should name first at the top.
func (c *Catalog) listFacts() {
	plugins := slices.Sorted(maps.Keys(c.Compared))
	for _, name := range plugins {
		c.Facts.Add("plugin "+name, "present")
	}
	for _, name := range plugins {
		c.Facts.AddConfig(name, c.Compared[name].Value)
	}
	for _, name := range slices.Sorted(slices.Values(c.Steps)) {
		c.Facts.Add("step "+name, "present")
	}
	for _, input := range c.Inputs {
		c.Facts.AddLayout("input", input.Layout)
		if input.codec != nil {
			c.Facts.Add("codec of "+input.Layout.Name, fmt.Sprint(input.codec.bits, " bits"))
		}
	}
	for _, state := range c.States {
		if state != c.Books {
			c.Facts.AddLayout("state", state.Layout)
			c.Facts.Add("default of "+state.Layout.Name, fmt.Sprintf("hash %08x", Hash(c.Types.Spawn, state)))
		}
	}
	c.addLayouts("event", c.Types.Events)
	c.addLayouts("effect", c.Types.Effects)
	c.addLayouts("response", c.Types.Responses)
	for _, g := range c.Replicated {
		c.Facts.AddLayout("replicated", g.Layout)
	}
	for _, message := range c.Messages {
		c.Facts.Add("message "+message.Name, message.Signature)
	}
}

func (c *Catalog) addLayouts(role string, layouts []*schema.Layout) {
	for _, layout := range layouts {
		c.Facts.AddLayout(role, layout)
	}
}

func checkSize(list wire.Facts) error {
	const limit = net.MaxMessage - wire.MaxToken
	var w net.BitWriter
	(&wire.Hello{Facts: list}).Write(&w)
	if size := len(w.Data()); size > limit {
		return fmt.Errorf("the plugins' fields and parameters take %d bytes to describe, over the limit of %d", size, limit)
	}
	return nil
}
