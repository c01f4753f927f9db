package keeper

import (
	"encoding/json"
	"errors"

	"github.com/surefoot-go/surefoot/session/internal/lease"
)

// asker is a record.Recorder or a record.Player.
type asker interface {
	Ask(question func() []byte) []byte
}

// outside runs work that a replay could not repeat, and has a recording keep the result.
func outside[T any](k *Keeper, work func() (T, error)) (T, error) {
	recording, isRecorded := k.server.Listener.(asker)
	if !isRecorded {
		return work()
	}
	var answer struct {
		Value T
		Error string
	}
	text := recording.Ask(func() []byte {
		result := answer
		var err error
		if result.Value, err = work(); err != nil {
			result.Error = err.Error()
		}
		text, _ := json.Marshal(result) // it is only text and bytes
		return text
	})
	// The match too goes by what was written down, so that it cannot differ from its replay.
	if err := json.Unmarshal(text, &answer); err != nil {
		return answer.Value, errors.New("the recording has no answer here")
	}
	if answer.Error != "" {
		return answer.Value, errors.New(answer.Error)
	}
	return answer.Value, nil
}

// nextNews is outside for the store's answers. It is called in every tick, so no news takes no bytes.
func (k *Keeper) nextNews() (lease.News, bool) {
	if recording, isRecorded := k.server.Listener.(asker); isRecorded {
		return k.recordedNews(recording)
	}
	return k.table.Next()
}

func (k *Keeper) recordedNews(recording asker) (lease.News, bool) {
	text := recording.Ask(func() (text []byte) {
		if news, ok := k.table.Next(); ok {
			text, _ = json.Marshal(news) // it is only text, numbers and bytes
		}
		return text
	})
	if len(text) == 0 {
		return lease.News{}, false
	}
	var news lease.News
	err := json.Unmarshal(text, &news)
	return news, err == nil
}
