package scene

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// statement is what a label's own names and properties say about collision.
type statement struct {
	collides, passes bool
	// why quotes the label, for a reader.
	why string
}

const negation = `(no|non|not|un|without|ignore|disable) ?`

// These match the lower-case words of a name, with a space between. The first group is a negation.
var (
	// mention finds collision anywhere in a name.
	mention = regexp.MustCompile(`(?:\b` + negation + `)?colli(?:sion|de|dable)`)
	// flag is a name that says nothing else. "solid colour" and "collision group" do.
	flag = regexp.MustCompile(`^(?:(?:is|has|can|use|enable|ge) ?)?(?:` + negation + `)?` +
		`(?:solid|collision|collider?|collidable)s?(?: ?(?:enabled|layer|tile|object|block)s?)?$`)

	camelCase  = regexp.MustCompile(`([a-z])([A-Z])`)
	notLetters = regexp.MustCompile(`[^\pL]+`)
)

// find reports whether a name fits an expression, and if so whether it is negated.
func find(expression *regexp.Regexp, name string) (found, negated bool) {
	if lower := strings.ToLower(name); !strings.Contains(lower, "colli") && !strings.Contains(lower, "solid") {
		return false, false
	}
	words := notLetters.ReplaceAllString(camelCase.ReplaceAllString(name, "$1 $2"), " ")
	match := expression.FindStringSubmatch(strings.ToLower(strings.TrimSpace(words)))
	return match != nil, match != nil && match[1] != ""
}

// statement prefers a property to a name, and among properties a denial.
func (l *Label) statement() (s statement) {
	for _, key := range slices.Sorted(maps.Keys(l.Properties)) {
		found, negated := find(flag, key)
		truth, ok := l.Properties[key].truth()
		if !found || !ok || negated && !truth {
			continue
		}
		s = statement{collides: truth && !negated, passes: !truth || negated, why: fmt.Sprintf("the property %.80q=%t", key, truth)}
		if s.passes {
			return s
		}
	}
	if s.collides {
		return s
	}
	for _, name := range append([]string{l.Name, l.Class}, l.Tags...) {
		found, negated := find(flag, name)
		if !found {
			found, negated = find(mention, name)
		}
		if found {
			return statement{collides: !negated, passes: negated, why: fmt.Sprintf("the name %.80q", name)}
		}
	}
	return s
}
