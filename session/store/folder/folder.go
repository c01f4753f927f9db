package folder

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"github.com/surefoot-go/surefoot/session/store"
)

const (
	lockName = "lock"
	// draftsName is the folder of files that are being written.
	draftsName = "drafts"
	// writers is how many files are synced at once, which lets the file system commit them together.
	writers = 8
)

// Store is an open folder. It holds nothing that needs closing.
type Store struct{ path string }

// Open creates the folder if there is none, for its owner alone.
func Open(path string) (*Store, error) {
	if path == "" {
		return nil, errors.New("opening a store: the folder has no name")
	}
	path, err := filepath.Abs(path)
	if err == nil {
		err = os.MkdirAll(filepath.Join(path, draftsName), 0o700)
	}
	if err != nil {
		return nil, fmt.Errorf("opening a store: %w", err)
	}
	s := &Store{path}
	s.removeOldDrafts()
	return s, nil
}

// removeOldDrafts removes what killed processes left. It is only tidying, so errors do not count.
func (s *Store) removeOldDrafts() {
	drafts, _ := os.ReadDir(filepath.Join(s.path, draftsName))
	for _, draft := range drafts {
		if info, err := draft.Info(); err == nil && strings.HasSuffix(draft.Name(), draftSuffix) && time.Since(info.ModTime()) > time.Hour {
			_ = os.Remove(filepath.Join(s.path, draftsName, draft.Name()))
		}
	}
}

// Read implements store.Store.
func (s *Store) Read(ctx context.Context, players []string) ([]store.Record, error) {
	// If the folder is gone, as when its disk is unmounted, the players are not new.
	if _, err := os.Stat(filepath.Join(s.path, draftsName)); err != nil {
		return nil, err
	}
	records := make([]store.Record, len(players))
	for i, player := range players {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		r, err := s.load(fileName(player))
		if err != nil {
			return nil, err
		}
		r.Player = player
		records[i] = r
	}
	return records, nil
}

// load reports trouble with one file as its record's Damage, so that other players are not refused.
// It fails if the system is short of resources, which says nothing about the file.
func (s *Store) load(name string) (r store.Record, _ error) {
	data, err := os.ReadFile(filepath.Join(s.path, name))
	if errors.Is(err, fs.ErrNotExist) {
		return r, nil
	}
	if errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE) || errors.Is(err, syscall.ENOMEM) {
		return r, err
	}
	if err == nil {
		r, err = decode(data, time.Now())
	}
	if err == nil && fileName(r.Player) != name {
		err = fmt.Errorf("it holds the record of %q", r.Player)
	}
	if err != nil {
		return store.Record{Player: r.Player, Damage: fmt.Sprintf("the file %s: %v", filepath.Join(s.path, name), err)}, nil
	}
	return r, nil
}

// Write implements store.Store.
func (s *Store) Write(ctx context.Context, records []store.Record) ([]bool, error) {
	drafts, err := s.writeDrafts(ctx, records)
	var written []bool
	if err == nil {
		written, err = s.commit(ctx, records, drafts)
	}
	for i, draft := range drafts {
		if draft != "" && (written == nil || !written[i]) {
			_ = os.Remove(draft) // or a later Open does
		}
	}
	if err != nil {
		return nil, err
	}
	return written, s.syncNames()
}

// writeDrafts does the slow part of a write, which needs no lock.
func (s *Store) writeDrafts(ctx context.Context, records []store.Record) ([]string, error) {
	drafts := make([]string, len(records))
	var failures [writers]error
	var writing sync.WaitGroup
	for w := range min(writers, len(records)) {
		writing.Go(func() {
			for i := w; i < len(records) && failures[w] == nil; i += writers {
				if failures[w] = ctx.Err(); failures[w] == nil {
					drafts[i], failures[w] = s.writeDraft(records[i])
				}
			}
		})
	}
	writing.Wait()
	for _, err := range failures {
		if err != nil {
			return drafts, err
		}
	}
	return drafts, nil
}

func (s *Store) writeDraft(r store.Record) (string, error) {
	file, err := os.CreateTemp(filepath.Join(s.path, draftsName), "*"+draftSuffix)
	if err != nil {
		return "", err
	}
	r.Version++
	if _, err = file.Write(encode(r, time.Now())); err == nil {
		err = file.Sync()
	}
	return file.Name(), errors.Join(err, file.Close())
}

// commit compares and renames under the folder's lock, which the system frees if the process dies.
func (s *Store) commit(ctx context.Context, records []store.Record, drafts []string) ([]bool, error) {
	lock := flock.New(filepath.Join(s.path, lockName))
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return nil, fmt.Errorf("locking %s: %w", lock.Path(), err)
	}
	defer lock.Close()
	written := make([]bool, len(records))
	for i, r := range records {
		name := fileName(r.Player)
		stored, err := s.load(name)
		if err != nil {
			return written, err
		}
		if stored.Damage != "" || stored.Version != r.Version {
			continue
		}
		if err := os.Rename(drafts[i], filepath.Join(s.path, name)); err != nil {
			return written, err
		}
		written[i] = true
	}
	return written, nil
}

// syncNames makes the renames outlast a power cut. Windows cannot sync a folder.
func (s *Store) syncNames() error {
	if runtime.GOOS == "windows" {
		return nil
	}
	folder, err := os.Open(s.path)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}

// All implements store.Store. A damaged record may have no Player.
func (s *Store) All(ctx context.Context) iter.Seq2[store.Record, error] {
	return func(yield func(store.Record, error) bool) {
		files, err := os.ReadDir(s.path)
		for i := 0; i < len(files) && err == nil; i++ {
			name := files[i].Name()
			if strings.HasSuffix(name, recordSuffix) && !strings.HasPrefix(name, ".") {
				if r, err := s.load(name); !yield(r, err) || err != nil {
					return
				}
			}
			err = ctx.Err()
		}
		if err != nil {
			yield(store.Record{}, err)
		}
	}
}
