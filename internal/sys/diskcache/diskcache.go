// Package diskcache keeps small results in the user's cache folder. A missing, damaged or
// read-only cache only costs time: every failure reads as a miss.
package diskcache

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"example.com/kernelscope/internal/sys/files"
)

const (
	maxEntries = 400 // per kind; every save of a kernel adds one
	maxBytes   = 256 << 20
)

// Dir returns the folder for one kind of entry, made if need be.
func Dir(kind string) (string, error) {
	root, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(root, "kernelscope", kind)
	return dir, os.MkdirAll(dir, 0o700)
}

// buildStamp ties entries to this executable, so that their layout needs no version.
var buildStamp = sync.OnceValue(func() string {
	info, err := os.Stat("/proc/self/exe")
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
})

// Key condenses everything that an entry depends on into a file name.
func Key(parts ...string) string {
	h := sha256.New()
	for _, part := range append([]string{buildStamp()}, parts...) {
		_, _ = fmt.Fprintf(h, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(h.Sum(nil)[:16])
}

// seal covers the key too, so that an entry under another's name is a miss.
func seal(key string, body []byte) [sha256.Size]byte {
	return sha256.Sum256(append([]byte(key), body...))
}

// Get returns the entry stored under key.
func Get[T any](kind, key string) (value T, ok bool) {
	dir, err := Dir(kind)
	if err != nil {
		return value, false
	}
	data, err := files.Read(filepath.Join(dir, key), maxBytes)
	if err != nil || len(data) < sha256.Size {
		return value, false
	}
	body := data[sha256.Size:]
	if sum := seal(key, body); !bytes.Equal(sum[:], data[:sha256.Size]) {
		return value, false
	}
	return value, json.Unmarshal(body, &value) == nil
}

// Put stores an entry and drops the oldest ones past the limit.
func Put[T any](kind, key string, value T) {
	dir, err := Dir(kind)
	if err != nil {
		return
	}
	body, err := json.Marshal(value)
	if err != nil {
		return
	}
	_ = files.Write(filepath.Join(dir, key), func(w io.Writer) error {
		sum := seal(key, body)
		_, err := w.Write(append(sum[:], body...))
		return err
	})
	Prune(dir)
}

// Prune drops the older half of a folder from Dir once it is past the limit.
func Prune(dir string) {
	entries, _ := os.ReadDir(dir)
	if len(entries) <= maxEntries {
		return
	}
	var infos []os.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			infos = append(infos, info)
		}
	}
	slices.SortFunc(infos, func(a, b os.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	for _, info := range infos[:len(infos)/2] {
		_ = os.Remove(filepath.Join(dir, info.Name()))
	}
}
