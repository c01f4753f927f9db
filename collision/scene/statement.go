package scene

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// statement is what a label's own names and properties say about collision.
type statement struct {
	collides, passes bool
	// alone says that the label collides, but does not show that the file marks all that collides.
	alone bool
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
		`(?:solid|collision|collider?|collidable)s?(?: ?(?:enabled|layer|tile|object|block|type)s?)?$`)

	camelCase  = regexp.MustCompile(`([a-z])([A-Z])`)
	notLetters = regexp.MustCompile(`[^\pL]+`)
)

// synonyms gives other properties as those that flag finds. As the names of layers they are too vague.
var synonyms = map[string]string{
	"blocked": "solid", "isblocked": "solid", "impassable": "solid", "sensor": "not solid", "issensor": "not solid", "istrigger": "not solid",
}

// answers are the texts that a property such as "collision" has in place of true and false.
var answers = map[string]bool{
	"yes": true, "on": true, "solid": true, "full": true, "block": true, "blocked": true, "wall": true, "static": true, "impassable": true,
	"no": false, "off": false, "none": false, "empty": false, "passable": false, "walkable": false, "trigger": false, "sensor": false,
}

func wordsOf(name string) string {
	return strings.ToLower(strings.TrimSpace(notLetters.ReplaceAllString(camelCase.ReplaceAllString(name, "$1 $2"), " ")))
}

// find reports whether a name fits an expression, and if so whether it is negated.
func find(expression *regexp.Regexp, name string) (found, negated bool) {
	if lower := strings.ToLower(name); !strings.Contains(lower, "colli") && !strings.Contains(lower, "solid") {
		return false, false
	}
	match := expression.FindStringSubmatch(wordsOf(name))
	return match != nil, match != nil && match[1] != ""
}

// statementOf returns what one property says.
func statementOf(key string, value Value) (s statement) {
	truth, known := value.truth()
	found, negated := find(flag, cmp.Or(synonyms[plain(key)], key))
	if plain(key) == "passable" {
		s = statement{collides: known && !truth, passes: truth}
	} else if found && value.Text != "" {
		if !known {
			truth, known = answers[plain(value.Text)]
		}
		if negated {
			s.passes = truth
		} else { // any other text, such as "slope", is a kind of collision
			s = statement{collides: truth || !known, passes: known && !truth, alone: !known}
		}
	}
	if s.collides || s.passes {
		s.why = fmt.Sprintf("the property %.80q=%.40s", key, value.Text)
	}
	return s
}

// statement prefers a property to a name, and among properties a denial.
func (l *Label) statement() (s statement) {
	for _, key := range slices.Sorted(maps.Keys(l.Properties)) {
		switch said := statementOf(key, l.Properties[key]); {
		case said.passes:
			return said
		case said.collides && (!s.collides || s.alone):
			s = said
		}
	}
	if s.collides && !s.alone {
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
