package tiled

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/klauspost/compress/zstd"

	"github.com/surefoot-go/surefoot/collision/internal/plan"
	"github.com/surefoot-go/surefoot/collision/scene"
)

// farthest is the greatest column or row of a chunk.
const farthest = 1 << 28

func (l *loader) readTiles(in *layer, label *scene.Label, offset plan.Pixel) error {
	whole := chunk{Data: in.Data, Encoding: in.Encoding, Compression: in.Compression, Chunks: in.Chunks}
	if in.XMLData != nil {
		whole = *in.XMLData
	}
	whole.Width, whole.Height = in.Width, in.Height
	out, err := l.Layer(*label, offset, l.cell)
	if err != nil {
		return err
	}
	for i := range whole.Chunks {
		c := &whole.Chunks[i]
		c.Encoding, c.Compression = whole.Encoding, whole.Compression
		if err := l.readChunk(c, &out); err != nil {
			return fmt.Errorf("the chunk at %d, %d: %w", c.X, c.Y, err)
		}
	}
	// An infinite map's layer has no chunks if it is empty.
	if len(whole.Chunks) == 0 && (!l.infinite || !whole.isEmpty()) {
		if err := l.readChunk(&whole, &out); err != nil {
			return err
		}
	}
	l.scene.Layers = append(l.scene.Layers, out)
	return nil
}

func (c *chunk) isEmpty() bool { return len(c.Data)+len(c.Tiles)+len(strings.TrimSpace(c.Text)) == 0 }

func (l *loader) readChunk(c *chunk, out *scene.Layer) error {
	if err := l.SpendCells(c.Width, c.Height); err != nil {
		return err
	}
	if max(c.X, c.Y) > farthest || min(c.X, c.Y) < -farthest {
		return errors.New("it is too far from the origin")
	}
	gids, err := c.gids()
	if err != nil {
		return err
	}
	if want := c.Width * c.Height; len(gids) > want {
		return fmt.Errorf("it has more than its %d by %d tiles", c.Width, c.Height)
	} else if len(gids) < want {
		return fmt.Errorf("it has %d tiles, want %d by %d", len(gids), c.Width, c.Height)
	}
	for i, gid := range gids {
		if gid&^flags == 0 {
			continue
		}
		t := scene.Tile{Column: c.X + int32(i%c.Width), Row: c.Y + int32(i/c.Width)}
		if err := l.addTile(t, gid, out); err != nil {
			return fmt.Errorf("column %d, row %d: %w", t.Column, t.Row, err)
		}
	}
	return nil
}

func (l *loader) addTile(t scene.Tile, gid uint32, out *scene.Layer) error {
	k, err := l.kindOf(&l.tilesets, gid)
	if err != nil {
		return err
	}
	cost := len(k.parts) - 1 // the first has been counted as a cell
	for _, part := range k.parts {
		t.TileKind = part
		out.Tiles = append(out.Tiles, t)
		cost += len(part.Geometry)
	}
	return l.Spend(cost)
}

// gids returns the chunk's tiles. Past one too many, it may stop.
func (c *chunk) gids() ([]uint32, error) {
	text, encoding := c.Text, strings.ToLower(c.Encoding)
	switch {
	case bytes.HasPrefix(c.Data, []byte("[")):
		text, encoding = string(c.Data[1:len(c.Data)-1]), "csv"
	case len(c.Data) > 0 && json.Unmarshal(c.Data, &text) != nil:
		return nil, fmt.Errorf("its data is %.40q, want a list or base64", c.Data)
	}
	switch encoding {
	case "":
		gids := make([]uint32, len(c.Tiles))
		for i, t := range c.Tiles {
			gids[i] = t.GID
		}
		return gids, nil
	case "csv":
		return c.fromCSV(text)
	case "base64":
		return c.fromBase64(text)
	}
	return nil, fmt.Errorf("encoding %.40q: %w", c.Encoding, errors.ErrUnsupported)
}

func (c *chunk) fromCSV(text string) (gids []uint32, _ error) {
	for field := range strings.SplitSeq(strings.TrimRight(text, ", \t\r\n"), ",") {
		if len(gids) > c.Width*c.Height || field == "" && len(gids) == 0 {
			break
		}
		field = strings.TrimSpace(field)
		gid, err := strconv.ParseUint(strings.TrimSuffix(field, ".0"), 10, 32)
		if err != nil {
			width := max(c.Width, 1)
			return nil, fmt.Errorf("column %d, row %d: %.40q is not a tile's number", len(gids)%width, len(gids)/width, field)
		}
		gids = append(gids, uint32(gid))
	}
	return gids, nil
}

func (c *chunk) fromBase64(text string) ([]uint32, error) {
	packed, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(text), ""))
	if err != nil {
		return nil, fmt.Errorf("its data: %w", err)
	}
	r, err := unpacker(c.Compression, bytes.NewReader(packed))
	if err != nil {
		return nil, fmt.Errorf("compression %.40q: %w", c.Compression, err)
	}
	defer r.Close()
	data, err := io.ReadAll(io.LimitReader(r, 4*int64(c.Width*c.Height+1)))
	if err != nil {
		return nil, fmt.Errorf("compression %.40q: %w", c.Compression, err)
	}
	if len(data)%4 != 0 {
		return nil, fmt.Errorf("its data is %d bytes, want 4 for each tile", len(data))
	}
	gids := make([]uint32, len(data)/4)
	for i := range gids {
		gids[i] = binary.LittleEndian.Uint32(data[4*i:])
	}
	return gids, nil
}

func unpacker(compression string, packed io.Reader) (io.ReadCloser, error) {
	switch strings.ToLower(compression) {
	case "":
		return io.NopCloser(packed), nil
	case "gzip":
		return gzip.NewReader(packed)
	case "zlib":
		return zlib.NewReader(packed)
	case "zstd":
		const maxWindow = 64 << 20 // the largest layer
		r, err := zstd.NewReader(packed, zstd.WithDecoderConcurrency(1), zstd.WithDecoderLowmem(true), zstd.WithDecoderMaxWindow(maxWindow))
		if err != nil {
			return nil, err
		}
		return r.IOReadCloser(), nil
	}
	return nil, errors.ErrUnsupported
}
