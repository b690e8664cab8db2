// Package diskcache keeps small results in the user's cache folder. Get and Put store a value under a Key, and Lock
// keeps two processes from computing the same value at once. A missing, damaged or read-only cache only costs time,
// since every failure counts as a miss.
package diskcache

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"example.com/kernelscope/internal/sys/files"
)

const (
	maxEntries = 400       // of each kind; every save of a kernel adds an entry
	maxBytes   = 256 << 20 // of one entry
)

// Dir returns the folder for one kind of entry, and makes it if it is missing.
func Dir(kind string) (string, error) {
	root, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(root, "kernelscope", kind)
	return dir, os.MkdirAll(dir, 0o700)
}

// buildStamp identifies this executable. It is part of every key, so the format of an entry needs no version number.
var buildStamp = sync.OnceValue(func() string {
	info, err := os.Stat("/proc/self/exe")
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
})

// Key hashes everything that an entry depends on into a file name.
func Key(parts ...string) string {
	h := sha256.New()
	for _, part := range append([]string{buildStamp()}, parts...) {
		_, _ = fmt.Fprintf(h, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(h.Sum(nil)[:16])
}

// checksum hashes an entry's body. It covers the key too, so that an entry stored under the wrong name is a miss.
func checksum(key string, body []byte) [sha256.Size]byte {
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
	sum := checksum(key, body)
	if !bytes.Equal(sum[:], data[:sha256.Size]) {
		return value, false
	}
	err = json.Unmarshal(body, &value)
	return value, err == nil
}

// Put stores an entry, and prunes the entries of its kind if there are too many.
func Put[T any](kind, key string, value T) {
	dir, err := Dir(kind)
	if err != nil {
		return
	}
	body, err := json.Marshal(value)
	if err != nil {
		return
	}

	sum := checksum(key, body)
	_ = files.WriteBytes(filepath.Join(dir, key), append(sum[:], body...))
	Prune(dir)
}

// Prune removes the older half of the entries in a folder that Dir returned, if it has too many.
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
