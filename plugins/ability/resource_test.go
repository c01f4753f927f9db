package ability_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/surefoot-go/surefoot/plugins/ability"
)

// The nova takes all the focus, which is back 50/137 s later. So it fires at 0, 0.365 ... 9.854 s.
func TestAnAbilityFiresAsSoonAsItCanPay(t *testing.T) {
	focus := ability.Resource{Name: "focus", Max: 50, Regain: 137}
	nova := ability.Ability{Name: "nova", Cost: ability.Cost{"focus": 50}}
	for _, frame := range []time.Duration{2 * ms, 40 * ms, 125 * ms} {
		s := newSolo(t, focus, nova)
		s.frame = frame
		s.hold(nova, true).until(10000)
		assert.Len(t, s.log, 28, frame)
		assert.InDelta(t, 1370-27*50, s.amount(focus), 1e-4, frame)
	}
}

func TestAFullResourceRegainsNothingBeforeItIsSpent(t *testing.T) {
	focus := ability.Resource{Name: "focus", Regain: 20}
	nova := ability.Ability{Name: "nova", Cast: 990 * ms, Cost: ability.Cost{"focus": 50}}
	for _, frame := range []time.Duration{2 * ms, 125 * ms} {
		s := newSolo(t, focus, nova)
		s.frame = frame
		assert.InDelta(t, 50+20*0.01, s.press(nova).until(1000).amount(focus), 1e-9, frame)
	}
}
