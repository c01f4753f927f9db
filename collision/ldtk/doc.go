// Package ldtk loads the levels of a project of the LDtk editor (.ldtk), also from
// separate files and from several worlds. The levels of a linear layout lie edge to edge.
//
// An integer grid is a layer whose tiles have the value's name as their class and its
// group as a tag. An entity is an object with its identifier as both name and class, and
// its fields as properties. A tile of FileOptions.Scale is the project's default grid size.
//
// A tile layer or an auto-layer is a layer of scene.Art. Its tiles have their enum tags as tags, and each
// fills the cell that it is nearest to. The tiles that an integer grid draws are a second layer, whose name
// ends in " (tiles)". They are picked only by their tags or numbers. A layer with parallax is scene.Parallax.
//
// Package scene says where the result lies. Besides the limits of
// collision.FileOptions, one file has up to 1,000,000 objects and 8,000,000 values of JSON.
package ldtk
