// Package levelfile loads a level in the format that its file's extension names, in
// any letter case. [LoadScene] reads .tmx, .tmj, .ldtk, .gltf, .glb and .obj, with their
// objects. [Load] reads only the triangles of the last three.
//
// It links every loader. A program that knows its format stays smaller by importing
// that one package.
package levelfile
