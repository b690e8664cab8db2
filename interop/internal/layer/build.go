package layer

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"example.com/kernelscope/internal/sys/diskcache"
	"example.com/kernelscope/internal/sys/files"
)

const (
	maxLibraryBytes = 16 << 20
	buildPatience   = 20 * time.Second
)

// cached compiles a library into the cache, unless it is there whole. Where the cache cannot serve it, it lives in memory.
func cached(name string) (string, error) {
	file := fileName(name)
	dir, noCache := diskcache.Dir("layers")
	path := filepath.Join(dir, file)
	defer diskcache.Turn(file, buildPatience)()
	library, whole := readSealed(path)
	if noCache != nil || !whole {
		var err error
		library, err = compile(name)
		if err != nil {
			return "", err
		}
		if noCache != nil || writeSealed(path, library) != nil {
			return inMemory(file, library)
		}
		diskcache.Prune(dir)
	}
	if mount := new(unix.Statfs_t); unix.Statfs(dir, mount) == nil && mount.Flags&unix.ST_NOEXEC != 0 {
		return inMemory(file, library)
	}
	return path, nil
}

// seal follows a library in its file, where the dynamic linker does not look.
func seal(path string, library []byte) []byte {
	sum := sha256.Sum256(slices.Concat([]byte(filepath.Base(path)), library))
	return sum[:]
}

func readSealed(path string) (library []byte, whole bool) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, false
	}
	data, err := files.Read(path, maxLibraryBytes)
	end := max(len(data)-sha256.Size, 0)
	return data[:end], err == nil && bytes.Equal(data[end:], seal(path, data[:end]))
}

func writeSealed(path string, library []byte) error {
	err := files.Write(path, func(w io.Writer) error {
		_, err := w.Write(slices.Concat(library, seal(path, library)))
		return err
	})
	if err != nil {
		return err
	}
	return os.Chmod(path, 0o644) // it has the mode of the file that it replaced, which may have been unreadable
}

func inMemory(name string, library []byte) (string, error) {
	fd, err := unix.MemfdCreate(name, unix.MFD_CLOEXEC)
	if err != nil {
		return "", fmt.Errorf("%w; set XDG_CACHE_HOME to a folder that can be written", err)
	}
	file := os.NewFile(uintptr(fd), name)
	if _, err := file.Write(library); err != nil {
		return "", errors.Join(err, file.Close())
	}
	return hold(file), nil
}

func compile(name string) ([]byte, error) {
	const cure = "sudo apt install clang opencl-c-headers libgl-dev libegl-dev libx11-dev"
	dir, err := os.MkdirTemp("", "kernelscope-layer-")
	if err != nil {
		return nil, fmt.Errorf("%w; set TMPDIR to a folder that can be written", err)
	}
	defer os.RemoveAll(dir)
	if err := os.CopyFS(dir, sources); err != nil {
		return nil, err
	}
	common, _ := fs.Glob(sources, "src/common/*.c")
	own, _ := fs.Glob(sources, "src/"+name+"/*.c")
	args := slices.Concat([]string{"-shared", "-fPIC", "-O2", "-fvisibility=hidden", "-Wl,-z,nodelete", "-o", name}, common, own,
		[]string{"-ldl", "-lpthread", "-lm"})
	for _, compiler := range []string{"clang", "cc"} {
		cmd := exec.Command(compiler, args...)
		cmd.Dir = dir
		log, err := cmd.CombinedOutput()
		switch {
		case err == nil:
			return os.ReadFile(filepath.Join(dir, name))
		case !errors.Is(err, exec.ErrNotFound):
			line, _, _ := strings.Cut(string(log[max(strings.Index(string(log), "error"), 0):]), "\n")
			return nil, fmt.Errorf("%s: %s; %s", compiler, line, cure)
		}
	}
	return nil, errors.New("there is no C compiler; " + cure)
}
