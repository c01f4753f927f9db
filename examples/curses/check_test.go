package curses_test

import (
	"testing"
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/curses"
	"github.com/surefoot-go/surefoot/examples/dash"
	"github.com/surefoot-go/surefoot/plugins/animator"
	"github.com/surefoot-go/surefoot/plugins/attach"
	"github.com/surefoot-go/surefoot/plugins/clientauth"
	"github.com/surefoot-go/surefoot/plugins/forced"
	"github.com/surefoot-go/surefoot/plugins/gait"
	"github.com/surefoot-go/surefoot/plugins/ladder"
	"github.com/surefoot-go/surefoot/plugins/mantle"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/plugintest"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/plugins/slide"
	"github.com/surefoot-go/surefoot/plugins/softpush"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/plugins/stamina"
	"github.com/surefoot-go/surefoot/plugins/stance"
	"github.com/surefoot-go/surefoot/plugins/turninplace"
	"github.com/surefoot-go/surefoot/plugins/wallrun"
)

func TestFear(t *testing.T) { plugintest.Check(t, curses.Fear, plugintest.Among(2)) }

func TestEachOtherCurseAlone(t *testing.T) {
	for _, kind := range curses.All[1:] {
		t.Run(kind.Name, func(t *testing.T) { plugintest.Check(t, kind, plugintest.Among(1), plugintest.Length(2*time.Second)) })
	}
}

func TestAllCursesWithTheOtherPlugins(t *testing.T) {
	plugins := []ecs.Plugin{
		sprint.Plugin{}, stamina.Plugin{}, stance.Plugin{}, gait.Plugin{}, turninplace.Plugin{}, ladder.Plugin{}, forced.Plugin{},
		attach.Plugin{}, scenery.Plugin{}, clientauth.Plugin{}, animator.Plugin{}, softpush.Plugin{}, dash.Plugin{}, modifier.Stun,
		mantle.Plugin{}, slide.Plugin{}, wallrun.Plugin{},
	}
	plugintest.Check(t, curses.All, plugintest.With(plugins...), plugintest.Among(2), plugintest.Length(4*time.Second))
}
