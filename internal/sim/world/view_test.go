package world

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestOnlyAViewWithNewsOutdatesAnEarlierView(t *testing.T) {
	var views Views
	for i, repeats := range []bool{false, true, true, false, true} {
		views.Add(View{Name: uint16(i + 1), Repeats: repeats}, time.Duration(i)*100*time.Millisecond)
	}
	assert.EqualValues(t, 1, views.Allow(1, 250*time.Millisecond).Name)
	assert.EqualValues(t, 2, views.Allow(2, 250*time.Millisecond).Name)
	assert.EqualValues(t, 4, views.Allow(2, time.Second).Name)
}
