package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/record"
	"github.com/surefoot-go/surefoot/systems"
)

// header is all that a replay needs to build the same match.
type header struct {
	Game     string
	Settings Settings
}

const gameName = "surefoot arena"

type recording struct {
	file     *os.File
	recorder *record.Recorder
}

func startRecording(config *Config, listener net.Listener) (*recording, error) {
	encoded, err := json.Marshal(header{gameName, config.Settings})
	if err != nil {
		return nil, err
	}
	file, err := createPrivate(config.Record)
	if err != nil {
		return nil, fmt.Errorf("recording: %w", err)
	}
	recorder, err := record.NewRecorder(listener, file, record.Config{Header: encoded, Key: config.RecordKey, Logger: config.Logger})
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &recording{file, recorder}, nil
}

// createPrivate opens a new or empty file, and lets only its owner read it.
// A pipe or a device keeps its mode.
func createPrivate(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	switch {
	case err != nil || !info.Mode().IsRegular():
	case info.Size() > 0:
		err = fmt.Errorf("%s already exists, and would be lost: name a new file", path)
	case info.Mode().Perm()&0o077 != 0:
		// Some mounts have no modes to change. The recording is encrypted anyway.
		_ = file.Chmod(0o600)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

func (r *recording) finish() error {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	if err := errors.Join(r.recorder.Finish(ctx), r.file.Close()); err != nil {
		return fmt.Errorf("recording to %s: %w", r.file.Name(), err)
	}
	return nil
}

// Replayed is as much of a recording as played out the same again.
type Replayed struct {
	Ticks uint64
	Time  time.Duration
	// Joins counts the clients that joined, and Effects the hits and boosts.
	Joins, Effects uint64
}

// Replay plays a recording on a fresh server, and checks that it sends every
// client the same bits. Its error may be a *record.FaultError or a *record.MismatchError.
func Replay(file io.Reader, keys ...[]byte) (played Replayed, err error) {
	player, err := record.NewPlayer(file, keys...)
	if err != nil {
		return played, err
	}
	var h header
	if json.Unmarshal(player.Header(), &h) != nil || h.Game != gameName {
		return played, errors.New("the recording is of another game")
	}
	m, err := newMatch(h.Settings, nil)
	if err != nil {
		return played, fmt.Errorf("the recording's settings: %w", err)
	}
	m.server.Listener = player
	ecs.On(m.app, func(ecs.Entity, systems.Joined) { played.Joins++ })
	err = player.Play(func(dt time.Duration) error {
		played.Ticks, played.Time = played.Ticks+1, played.Time+dt
		for _, address := range player.Notes() {
			m.sendOn(string(address))
		}
		_ = m.app.Update(dt) // the live server too went on after a failed tick
		return nil
	})
	played.Effects = m.rules.Effects()
	return played, err
}
