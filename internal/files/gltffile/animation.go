package gltffile

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/surefoot-go/surefoot/internal/files/load"
)

// maxKeys is for all the channels of one animation together.
const maxKeys = 4_000_000

// The library's types are not used, because they read an unknown path or
// interpolation as a known one.
type (
	animationJSON struct {
		Name     string
		Channels []channelJSON
		Samplers []samplerJSON
	}
	channelJSON struct {
		Sampler int
		Target  struct {
			Node       *int
			Path       string
			Extensions struct {
				Pointer struct{ Pointer string } `json:"KHR_animation_pointer"`
			}
		}
	}
	samplerJSON struct {
		Input, Output int
		Interpolation string
	}
)

// property is a part of a node's transform.
type property int

const (
	translation property = iota
	rotation
	scale
)

var propertyNames = [...]string{"translation", "rotation", "scale"}

// tracks has a node's track for each property, or nil.
type tracks [len(propertyNames)]*track

// clip is an animation's effect on nodes.
type clip struct {
	// start is the time in the file of its first key, which becomes time 0.
	start, length time.Duration
	nodes         map[int]tracks
}

// findAnimation takes no name for a file's only animation.
func (f *file) findAnimation(name string) (*animationJSON, error) {
	var animations []animationJSON
	if len(f.Animations) > 0 {
		if err := json.Unmarshal(f.Animations, &animations); err != nil {
			return nil, fmt.Errorf("animations: %w", invalid(err))
		}
	}
	names := make([]string, len(animations))
	for i := range animations {
		names[i] = animations[i].Name
	}
	index := slices.Index(names, name)
	switch {
	case len(names) == 0:
		return nil, errors.New("the file has no animations")
	case name == "" && len(names) == 1:
		return &animations[0], nil
	case index < 0:
		return nil, fmt.Errorf("no clip is named %q: the clips are %s", name, list(names))
	case slices.Contains(names[index+1:], name):
		return nil, fmt.Errorf("more than one clip is named %q: the clips are %s", name, list(names))
	}
	return &animations[index], nil
}

// list quotes names for an error.
func list(names []string) string {
	const most = 200
	text := fmt.Sprintf("%.80q", names[:min(len(names), most)])
	if len(names) > most {
		text += fmt.Sprintf(" and %d more", len(names)-most)
	}
	return text
}

func (f *file) openClip(animation *animationJSON) (*clip, error) {
	c := &clip{start: longestClip, nodes: map[int]tracks{}}
	for i := range animation.Channels {
		if err := f.addChannel(c, &animation.Channels[i], animation.Samplers); err != nil {
			return nil, fmt.Errorf("channel %d: %w", i, err)
		}
	}
	if c.start >= c.length {
		c.start = 0
	}
	if c.length -= c.start; c.length == 0 {
		return nil, errors.New("it has no key after time 0")
	}
	for _, all := range c.nodes {
		for _, t := range all {
			for key := 0; t != nil && key < len(t.times); key++ {
				t.times[key] = max(t.times[key]-c.start, 0)
			}
		}
	}
	return c, nil
}

func (f *file) addChannel(c *clip, channel *channelJSON, samplers []samplerJSON) error {
	sampler, err := item(samplers, channel.Sampler, "sampler")
	if err != nil {
		return err
	}
	times, err := f.keyTimes(sampler.Input)
	if err != nil {
		return fmt.Errorf("input: %w", err)
	}
	c.length = max(c.length, times[len(times)-1])
	if len(times) > 1 { // a lone key holds for all time
		c.start = min(c.start, times[0])
	}
	node, target, ok := channel.target()
	if !ok {
		return nil
	}
	if _, err := item(f.Nodes, node, "node"); err != nil {
		return err
	}
	all := c.nodes[node]
	if all[target] != nil {
		return f.nodeError(node, fmt.Errorf("two channels animate its %s", propertyNames[target]))
	}
	if all[target], err = f.openTrack(sampler, times, target); err != nil {
		return f.nodeError(node, fmt.Errorf("%s: %w", propertyNames[target], err))
	}
	c.nodes[node] = all
	return nil
}

// target reports false for a channel that animates anything but a node's transform.
func (c *channelJSON) target() (node int, target property, ok bool) {
	path := c.Target.Path
	if pointer, toNode := strings.CutPrefix(c.Target.Extensions.Pointer.Pointer, "/nodes/"); toNode {
		var index string
		index, path, _ = strings.Cut(pointer, "/")
		var err error
		node, err = strconv.Atoi(index)
		ok = err == nil
	} else if c.Target.Node != nil {
		node, ok = *c.Target.Node, true
	}
	found := slices.Index(propertyNames[:], path)
	return node, property(found), ok && found >= 0
}

func (f *file) countKeys(count int) error {
	if count > maxKeys-f.keys {
		return load.TooLarge("the clip has more than %d keys", maxKeys)
	}
	f.keys += count
	return nil
}
