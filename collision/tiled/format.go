package tiled

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/surefoot-go/surefoot/internal/files/load"
)

// These types serve both formats. JSON matches a field by its name in any letter case.

// document is a map, a tileset or a template.
type document struct {
	XMLName xml.Name `json:"-"`
	Type    string   `xml:"-"`
	tileset
	Orientation string    `xml:"orientation,attr"`
	Width       int       `xml:"width,attr"`
	Height      int       `xml:"height,attr"`
	Infinite    bool      `xml:"infinite,attr"`
	Tilesets    []tileset `xml:"tileset"`
	Layers      []layer   `xml:",any"`
	// These fields belong to a template. In XML its tileset is among Tilesets.
	Tileset *tileset `xml:"-"`
	Object  *object  `xml:"object"`
}

type tileset struct {
	FirstGID        uint32  `xml:"firstgid,attr"`
	Source          string  `xml:"source,attr"`
	Name            string  `xml:"name,attr"`
	Class           string  `xml:"class,attr"`
	TileWidth       float64 `xml:"tilewidth,attr"`
	TileHeight      float64 `xml:"tileheight,attr"`
	TileCount       int     `xml:"tilecount,attr"`
	ObjectAlignment string  `xml:"objectalignment,attr"`
	TileRenderSize  string  `xml:"tilerendersize,attr"`
	FillMode        string  `xml:"fillmode,attr"`
	TileOffset      point   `xml:"tileoffset"`
	Tiles           tiles   `xml:"tile"`
	// TileProperties are by the tile's ID, in JSON up to Tiled 1.1.
	TileProperties map[int]properties `xml:"-"`
	Properties     properties         `xml:"properties>property"`
}

type tile struct {
	ID    int    `xml:"id,attr"`
	Type  string `xml:"type,attr"`
	Class string `xml:"class,attr"`
	// Width and Height are the size of the part of the image that is shown.
	Width       float64 `xml:"width,attr"`
	Height      float64 `xml:"height,attr"`
	ImageWidth  float64 `xml:"-"`
	ImageHeight float64 `xml:"-"`
	XMLImage    struct {
		Width  float64 `xml:"width,attr"`
		Height float64 `xml:"height,attr"`
	} `xml:"image" json:"-"`
	ObjectGroup *layer     `xml:"objectgroup"`
	Properties  properties `xml:"properties>property"`
}

type layer struct {
	XMLName    xml.Name   `json:"-"`
	Type       string     `xml:"-"`
	Name       string     `xml:"name,attr"`
	Class      string     `xml:"class,attr"`
	OffsetX    float64    `xml:"offsetx,attr"`
	OffsetY    float64    `xml:"offsety,attr"`
	ParallaxX  *float64   `xml:"parallaxx,attr"`
	ParallaxY  *float64   `xml:"parallaxy,attr"`
	Width      int        `xml:"width,attr"`
	Height     int        `xml:"height,attr"`
	Properties properties `xml:"properties>property"`
	Objects    []object   `xml:"object"`
	Layers     []layer    `xml:",any"`
	XMLData    *chunk     `xml:"data" json:"-"`

	Encoding    string          `xml:"-"`
	Compression string          `xml:"-"`
	Data        json.RawMessage `xml:"-"`
	Chunks      []chunk         `xml:"-"`
}

// chunk is a part of an infinite layer or, in XML, a layer's data element too.
type chunk struct {
	X      int32           `xml:"x,attr"`
	Y      int32           `xml:"y,attr"`
	Width  int             `xml:"width,attr"`
	Height int             `xml:"height,attr"`
	Data   json.RawMessage `xml:"-"`

	Encoding    string  `xml:"encoding,attr" json:"-"`
	Compression string  `xml:"compression,attr" json:"-"`
	Text        string  `xml:",chardata" json:"-"`
	Chunks      []chunk `xml:"chunk" json:"-"`
	Tiles       []struct {
		GID uint32 `xml:"gid,attr"`
	} `xml:"tile" json:"-"`
}

// object has nil for what it leaves to its template.
type object struct {
	ID       int      `xml:"id,attr"`
	Template string   `xml:"template,attr"`
	X        float64  `xml:"x,attr"`
	Y        float64  `xml:"y,attr"`
	Name     *string  `xml:"name,attr"`
	Type     *string  `xml:"type,attr"`
	Class    *string  `xml:"class,attr"`
	Width    *float64 `xml:"width,attr"`
	Height   *float64 `xml:"height,attr"`
	Rotation *float64 `xml:"rotation,attr"`
	GID      uint32   `xml:"gid,attr"`
	shape
	Properties properties `xml:"properties>property"`
}

type shape struct {
	Ellipse  flag    `xml:"ellipse"`
	Capsule  flag    `xml:"capsule"`
	Point    flag    `xml:"point"`
	Polygon  *points `xml:"polygon"`
	Polyline *points `xml:"polyline"`
	Text     *struct {
		Text string `xml:",chardata"`
	} `xml:"text"`
}

// flag is true in XML by being there.
type flag bool

func (f *flag) UnmarshalXML(d *xml.Decoder, _ xml.StartElement) error {
	*f = true
	return d.Skip()
}

type point struct {
	X float64 `xml:"x,attr"`
	Y float64 `xml:"y,attr"`
}

type points []point

func (p *points) UnmarshalXML(d *xml.Decoder, start xml.StartElement) error {
	var element struct {
		Points string `xml:"points,attr"`
	}
	if err := d.DecodeElement(&element, &start); err != nil {
		return err
	}
	for pair := range strings.FieldsSeq(element.Points) {
		left, right, _ := strings.Cut(pair, ",")
		x, errX := strconv.ParseFloat(left, 64)
		y, errY := strconv.ParseFloat(right, 64)
		if errX != nil || errY != nil {
			return fmt.Errorf("the point %.40q is not x,y", pair)
		}
		*p = append(*p, point{x, y})
	}
	return nil
}

// maxElements bounds the memory that decoding takes.
const maxElements = 4_000_000

// decode reads a document of a kind in either format, whatever its file is named.
func decode(text []byte, kind string) (*document, error) {
	d := new(document)
	var err error
	switch start := bytes.TrimSpace(text); {
	case len(start) == 0:
		return nil, errors.New("the file is empty")
	case start[0] == '{':
		err = load.JSON(text, d)
	case start[0] == '<':
		err = decodeXML(text, d)
		d.Type = d.XMLName.Local
	default:
		return nil, fmt.Errorf("not a Tiled file: it starts with %.16q", start)
	}
	if d.Type != "" && d.Type != kind {
		return nil, fmt.Errorf("it holds a %.40q, want a Tiled %s", d.Type, kind)
	}
	return d, err
}

func decodeXML[T any](text []byte, d *T) error {
	if bytes.Count(text, []byte("<")) > maxElements {
		return load.TooLarge("the XML has more than %d tags", maxElements)
	}
	decoder := xml.NewDecoder(bytes.NewReader(text))
	// The text is UTF-8 by now, whatever it says of itself.
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	err := decoder.Decode(d)
	line, _ := decoder.InputPos()
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		return fmt.Errorf("line %d: bad XML: %.120s", syntax.Line, syntax.Msg)
	}
	if number, ok := errors.AsType[*strconv.NumError](err); ok {
		return fmt.Errorf("line %d: %.40q is not a number that fits there", line, number.Num)
	}
	if err != nil {
		return fmt.Errorf("line %d: %w", line, err)
	}
	return nil
}
