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
	buildTimeout    = 20 * time.Second
)

// buildCached returns the path of a library in the cache, and compiles it first unless an undamaged copy is there. If
// the cache cannot be written, or does not allow execution, the library is kept in memory instead.
func buildCached(name string) (string, error) {
	file := fileName(name)
	dir, noCache := diskcache.Dir("layers")
	path := filepath.Join(dir, file)
	unlock := diskcache.Lock(file, buildTimeout)
	defer unlock()

	library, intact := readChecked(path)
	if noCache != nil || !intact {
		var err error
		library, err = compile(name)
		if err != nil {
			return "", err
		}
		if noCache != nil || writeChecked(path, library) != nil {
			return storeInMemory(file, library)
		}
		diskcache.Prune(dir)
	}

	var mount unix.Statfs_t
	if unix.Statfs(dir, &mount) == nil && mount.Flags&unix.ST_NOEXEC != 0 {
		return storeInMemory(file, library)
	}
	return path, nil
}

// checksum covers a library and its file name. It is stored after the library, where the dynamic linker ignores it.
func checksum(path string, library []byte) []byte {
	sum := sha256.Sum256(slices.Concat([]byte(filepath.Base(path)), library))
	return sum[:]
}

func readChecked(path string) (library []byte, intact bool) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, false
	}
	data, err := files.Read(path, maxLibraryBytes)
	end := max(len(data)-sha256.Size, 0)
	return data[:end], err == nil && bytes.Equal(data[end:], checksum(path, data[:end]))
}

func writeChecked(path string, library []byte) error {
	err := files.Write(path, func(w io.Writer) error {
		_, err := w.Write(slices.Concat(library, checksum(path, library)))
		return err
	})
	if err != nil {
		return err
	}
	// The file has the mode of the file that it replaced, which may have been unreadable.
	return os.Chmod(path, 0o644)
}

// storeInMemory puts a library in an anonymous file, and returns a path to it that is valid while this process lives.
func storeInMemory(name string, library []byte) (string, error) {
	fd, err := unix.MemfdCreate(name, unix.MFD_CLOEXEC)
	if err != nil {
		return "", fmt.Errorf("%w; set XDG_CACHE_HOME to a folder that can be written", err)
	}
	file := os.NewFile(uintptr(fd), name)
	if _, err := file.Write(library); err != nil {
		return "", errors.Join(err, file.Close())
	}
	return keepOpen(file), nil
}

// compile builds the library in src/name, with the first C compiler that it finds.
func compile(name string) ([]byte, error) {
	const advice = "sudo apt install clang opencl-c-headers libgl-dev libegl-dev libx11-dev"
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
	flags := []string{"-shared", "-fPIC", "-O2", "-fvisibility=hidden", "-Wl,-z,nodelete", "-o", name}
	args := slices.Concat(flags, common, own, []string{"-ldl", "-lpthread", "-lm"})
	for _, compiler := range []string{"clang", "cc"} {
		cmd := exec.Command(compiler, args...)
		cmd.Dir = dir
		log, err := cmd.CombinedOutput()
		switch {
		case err == nil:
			return os.ReadFile(filepath.Join(dir, name))
		case !errors.Is(err, exec.ErrNotFound):
			start := max(bytes.Index(log, []byte("error")), 0)
			line, _, _ := strings.Cut(string(log[start:]), "\n")
			return nil, fmt.Errorf("%s: %s; %s", compiler, line, advice)
		}
	}
	return nil, errors.New("there is no C compiler; " + advice)
}
