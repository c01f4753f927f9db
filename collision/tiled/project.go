package tiled

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/surefoot-go/surefoot/collision/internal/plan"
	"github.com/surefoot-go/surefoot/internal/files/load"
)

const projectExtension = ".tiled-project"

// project is a project file.
type project struct {
	Folders       []string
	PropertyTypes []classDefinition
	// ObjectTypesFile has the classes of a project from before Tiled 1.9.
	ObjectTypesFile string
}

type classDefinition struct {
	Name string `xml:"name,attr"`
	// UseAs lists what can be of the class. Where it is empty, anything can.
	UseAs   []string   `xml:"-"`
	Members properties `xml:"property"`
	// Properties are the members in a JSON file of object types.
	Properties properties `xml:"-"`
}

// readClasses reads the classes of the project that FileOptions names, or else of the nearest
// project that holds the map. Tiled opens a map without its project, so a fault in
// a project that nobody named is only a warning.
func (l *loader) readClasses() error {
	l.classes = map[string]*class{}
	if l.Options.Project != "" {
		name, err := plan.Beside(l.name, l.Options.Project)
		if err == nil {
			_, err = l.readProject(name, true)
		}
		if err != nil {
			return fmt.Errorf("FileOptions.Project %.200q: %w", l.Options.Project, err)
		}
		return nil
	}
	for folder := path.Dir(l.name); ; folder = path.Dir(folder) {
		names := l.List(folder, projectExtension)
		// A project that is named as the map is comes first.
		if i := slices.Index(names, strings.TrimSuffix(path.Clean(l.name), path.Ext(l.name))+projectExtension); i >= 0 {
			names = names[i : i+1]
		}
		for i, name := range names {
			holds, err := l.readProject(name, folder == path.Dir(l.name))
			if err != nil {
				l.warn("the project %.200q gives no class defaults: %w", path.Base(name), err)
			} else if holds && i+1 < len(names) {
				l.warn("class defaults are from %.200q, one of several projects: name one in FileOptions.Project", path.Base(name))
			}
			if holds {
				return nil
			}
		}
		if folder == path.Dir(folder) {
			return nil
		}
	}
}

// readProject takes a project's classes if it is sure to be the map's, or has the map among its folders.
func (l *loader) readProject(name string, sure bool) (holds bool, _ error) {
	text, err := l.Open(name)
	if err != nil {
		return false, err
	}
	var p project
	if err := load.JSON(text, &p); err != nil {
		return false, err
	}
	holdsMap := func(reference string) bool {
		folder, err := plan.Beside(name, reference)
		return err == nil && (folder == "." || strings.HasPrefix(path.Clean(l.name), folder+"/"))
	}
	if !sure && len(p.Folders) > 0 && !slices.ContainsFunc(p.Folders, holdsMap) {
		return false, nil
	}
	var older []classDefinition
	if p.ObjectTypesFile != "" {
		if older, err = l.readObjectTypes(name, p.ObjectTypesFile); err != nil {
			l.warn("the object types %.200q give no defaults: %w", p.ObjectTypesFile, err)
		}
	}
	for _, d := range append(older, p.PropertyTypes...) {
		if members := append(d.Members, d.Properties...); len(members) > 0 {
			l.classes[d.Name] = &class{useAs: d.UseAs, members: members}
		}
	}
	return true, nil
}

func (l *loader) readObjectTypes(from, reference string) (types []classDefinition, _ error) {
	name, err := plan.Beside(from, reference)
	if err != nil {
		return nil, err
	}
	text, err := l.Open(name)
	if err != nil {
		return nil, err
	}
	if !bytes.HasPrefix(bytes.TrimSpace(text), []byte("<")) {
		err = load.JSON(text, &types)
		return types, err
	}
	var file struct {
		XMLName xml.Name          `xml:"objecttypes"`
		Types   []classDefinition `xml:"objecttype"`
	}
	err = decodeXML(text, &file)
	for _, d := range file.Types {
		for i := range d.Members {
			d.Members[i].Attribute = cmp.Or(d.Members[i].Default, d.Members[i].Attribute)
		}
	}
	return file.Types, err
}
