// Package ldtk loads the levels of a project of the LDtk editor (.ldtk), also from
// separate files and from several worlds. The levels of a linear layout lie edge to edge.
//
// An integer grid is a layer whose tiles have the value's name as their class and its
// group as a tag. An entity is an object with its identifier as both name and class, and
// its fields as properties. Layers that only draw are left out. A tile of
// FileOptions.Scale is the project's default grid size.
//
// Package scene says where the result lies. Besides the limits of
// collision.FileOptions, one file has up to 1,000,000 objects and 8,000,000 values of JSON.
package ldtk
