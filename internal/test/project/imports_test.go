package project

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	module = "github.com/surefoot-go/surefoot/"
	root   = "../../.."
)

const (
	foundation = "components collision ecs net exact internal/state/books internal/sim/geom internal/sim/motor internal/netcode/snapshot/replica internal/state/schema internal/netcode/wire internal/netcode/pace " +
		"internal/sim/grid internal/netcode/link internal/sys/prefetch internal/state/structure"
	belowTheParts = "internal/sim/mover internal/netcode/snapshot/picture internal/sim/contact internal/sim/world internal/state/catalog " + foundation
)

// mayImport says which other folders each may import. The first prefix that fits counts.
var mayImport = []struct {
	folder string
	others string
}{
	{"examples", "nav agones host session ticket save bake plugins systems components ecs collision net exact metrics internal/files/textfile internal/files/strictjson"},
	{"bake", "plugins collision exact internal/files/gltffile internal/files/load"},
	{"plugins/plugintest", "save plugins systems components ecs collision net exact internal"},
	{"plugins/modifier/kindfile", "plugins/modifier internal/files/strictjson"},
	{"plugins/scenery", "systems components ecs collision exact internal/sim/world internal/sim/mover internal/netcode/snapshot/proxy"},
	{"plugins/lagcomp", "plugins systems components ecs collision exact internal/sim/boxes internal/sim/geom internal/sim/mover internal/sim/world"},
	{"plugins/navigate", "nav plugins systems components ecs collision exact internal/sim/grid"},
	{"plugins", "save systems components ecs collision net exact"},
	{"nav", "components collision exact internal/sim/geom internal/sim/motor"},
	{"host/page", "internal/netcode/origin"},
	{"host/bridge", "host/online session plugins systems components ecs collision net exact internal/state/catalog"},
	{"host/online", "session systems components ecs net"},
	{"host", "systems ecs net"},
	{"agones", ""},
	{"session", "ticket save systems components ecs"},
	{"ticket", "internal/files/textfile"},
	{"save", "systems internal/state/books components ecs collision exact internal/state/kinds internal/sim/mover internal/state/schema internal/sim/world"},
	{"metrics", "session/store systems components ecs"},
	{"systems", "components ecs collision net exact internal"},
	// The parts of a move's life do not import each other, and none imports systems.
	{"internal/netcode/predict", belowTheParts},
	{"internal/netcode/authority", belowTheParts},
	{"internal/netcode/snapshot/proxy", "internal/netcode/snapshot/pieces " + belowTheParts},
	{"internal/netcode/snapshot/interest", "internal/netcode/snapshot/pieces " + belowTheParts},
	{"internal/netcode/snapshot/pieces", belowTheParts},
	{"internal/netcode/spans", belowTheParts},
	{"internal/state/kinds", belowTheParts},
	{"internal/netcode/snapshot/picture", "internal/state/catalog internal/sim/world " + foundation},
	{"internal/sim/contact", "internal/sim/world " + foundation},
	{"internal/sim/mover", "internal/netcode/snapshot/picture internal/state/catalog internal/sim/contact internal/sim/world " + foundation},
	{"internal/sim/world", foundation},
	{"internal/state/catalog", foundation},
	{"internal/netcode/link", "components net internal/netcode/pace internal/netcode/wire"},
	{"internal/netcode/snapshot/replica", "components exact net internal/state/schema internal/netcode/wire internal/sys/prefetch"},
	{"internal/netcode/wire", "net internal/state/schema"},
	{"internal/sim/motor", "components collision exact internal/sim/geom internal/sys/prefetch"},
	{"internal/sim/boxes", "internal/sim/geom"},
	{"internal/sim/geom", "exact internal/sys/prefetch"},
	{"internal/files/gltffile", "collision exact internal/files/load internal/files/textfile"},
	{"internal/files/load", "collision exact"},
	{"internal", "components net exact"},
	{"components", ""},
	{"collision", "components exact internal/sim/geom internal/files/gltffile internal/files/load internal/files/textfile"},
	{"net/internal/lane", "net internal/sys/prefetch"},
	{"net/record", "net internal/files/textfile"},
	{"net/transport", "net internal/netcode/origin"},
	{"net", ""},
	{"ecs", "internal/state/structure"},
	{"exact", ""},
}

func goList(t *testing.T, goos string, args ...string) []string {
	t.Helper()
	command := exec.Command("go", append([]string{"list"}, args...)...)
	command.Dir, command.Env = root, command.Environ()
	if goos == "js" {
		command.Env = append(command.Env, "GOOS=js", "GOARCH=wasm")
	}
	out, err := command.Output()
	require.NoError(t, err)
	return strings.Split(strings.TrimSpace(string(out)), "\n")
}

func within(path, folder string) bool { return path == folder || strings.HasPrefix(path, folder+"/") }

func TestImportsPointOneWay(t *testing.T) {
	format := []string{"-e", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./..."}
	for _, line := range append(goList(t, "", format...), goList(t, "js", format...)...) {
		paths := strings.Fields(line)
		from := strings.TrimPrefix(paths[0], module)
		rule := slices.IndexFunc(mayImport, func(r struct{ folder, others string }) bool { return within(from, r.folder) })
		require.GreaterOrEqual(t, rule, 0, "%s has no rule", from)
		allowed := append(strings.Fields(mayImport[rule].others), mayImport[rule].folder, "internal/valid")
		for _, path := range paths[1:] {
			if to, ours := strings.CutPrefix(path, module); ours {
				assert.True(t, slices.ContainsFunc(allowed, func(folder string) bool { return within(to, folder) }), "%s imports %s", from, to)
			}
		}
	}
}

func TestTheCoreCompilesNoHeavyDependency(t *testing.T) {
	modules := goList(t, "", "-deps", "-f", "{{with .Module}}{{.Path}}/{{end}}",
		"./systems", "./net/simlink", "./collision", "./plugins/plugintest", "./plugins/clientauth", "./plugins/forced",
		"./plugins/stamina", "./plugins/stance", "./plugins/gait", "./plugins/turninplace", "./plugins/ladder", "./plugins/mantle", "./plugins/slide", "./plugins/wallrun", "./plugins/lagcomp",
		"./plugins/ability", "./plugins/softpush", "./plugins/animator", "./plugins/easing", "./plugins/scenery", "./plugins/attach", "./session", "./save")
	slices.Sort(modules)
	assert.Equal(t, []string{"github.com/go-gl/mathgl/", "github.com/mlange-42/arche/", module}, slices.Compact(modules))
}

func TestTheOBJReaderAddsOnlyTextDecoding(t *testing.T) {
	modules := goList(t, "", "-deps", "-f", "{{with .Module}}{{.Path}}/{{end}}", "./collision/obj")
	slices.Sort(modules)
	assert.Equal(t, []string{"github.com/go-gl/mathgl/", module, "golang.org/x/text/"}, slices.Compact(modules))
}

func TestOnlyThePostgreSQLStoreCompilesPgx(t *testing.T) {
	for _, line := range goList(t, "", "-f", `{{.ImportPath}} {{join .Deps " "}}`, "./...") {
		from, deps, _ := strings.Cut(strings.TrimPrefix(line, module), " ")
		if from != "session/store/postgres" && !within(from, "examples") {
			assert.NotContains(t, deps, "github.com/jackc/", from)
		}
	}
}

func TestNothingNeedsCgo(t *testing.T) {
	assert.Equal(t, []string{""}, goList(t, "", "-deps", "-f", "{{if and .CgoFiles (not .Standard)}}{{.ImportPath}}{{end}}", "./..."))
}
