// Package levelfile loads a level in the format that its file's extension names, in
// any letter case. [LoadScene] reads .tmx, .tmj, .ldtk, .gltf, .glb and .obj, with their
// objects. It tells the format of a .json file by its content, and reads .xml as Tiled's.
// [Load] reads only the triangles of a .gltf, .glb or .obj file.
//
// It links every loader. A program that knows its format stays smaller by importing
// that one package.
package levelfile
