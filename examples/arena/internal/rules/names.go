package rules

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
)

// uniqueName numbers a name that another player has. Refusing it would lock out
// a player who reloads the page before the server has noticed that it was gone.
func (r *Rules) uniqueName(wanted game.Name) game.Name {
	taken := map[string]bool{}
	ecs.Each(r.app, func(_ ecs.Entity, player *game.Player) { taken[likeness(player.Name)] = true })
	name := wanted
	for number := 2; taken[likeness(name)]; number++ {
		name = numbered(wanted, number)
	}
	return name
}

// likeness is the same for names that differ only in case, in spacing, in
// characters that have no shape, or in how Unicode spells a letter.
func likeness(name game.Name) string {
	shapes := strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Join_Control, unicode.Variation_Selector) {
			return -1
		}
		return r
	}, name.String())
	folded := cases.Fold().String(norm.NFKC.String(shapes))
	return strings.Join(strings.Fields(folded), " ")
}

// numbered puts a number after as much of a name as leaves room for it.
func numbered(name game.Name, number int) game.Name {
	for stem := []rune(name.String()); ; stem = stem[:len(stem)-1] {
		if fitted, err := game.ParseName(fmt.Sprintf("%s %d", string(stem), number)); err == nil {
			return fitted
		}
	}
}
