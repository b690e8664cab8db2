package doctor

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"example.com/kernelscope/internal/sys/files"
	"example.com/kernelscope/interop/doctor/diagnosis"
)

// installedDrivers lists the drivers that are named in the places where OpenCL loaders look.
func installedDrivers() []diagnosis.Driver {
	drivers := []diagnosis.Driver{}
	folder := cmp.Or(os.Getenv("OPENCL_VENDOR_PATH"), "/etc/OpenCL/vendors")
	named := cmp.Or(os.Getenv("OCL_ICD_VENDORS"), folder)
	entries, err := os.ReadDir(named)
	var paths []string
	for _, entry := range entries {
		paths = append(paths, filepath.Join(named, entry.Name()))
	}

	// OCL_ICD_VENDORS may name a folder, a library, the path of an .icd file, or an .icd file in the usual folder.
	switch {
	case err == nil || named == folder:
	case !strings.HasSuffix(named, ".icd"):
		drivers = append(drivers, diagnosis.Driver{File: "OCL_ICD_VENDORS", Library: named})
	case strings.Contains(named, "/"):
		paths = []string{named}
	default:
		paths = []string{filepath.Join(folder, named)}
	}

	for _, path := range paths {
		if data, err := files.Head(path, unix.PathMax); err == nil && strings.HasSuffix(path, ".icd") {
			// A loader keeps a CR or a BOM as part of the library's name, so they are not trimmed here either.
			library, _, _ := strings.Cut(string(data), "\n")
			drivers = append(drivers, diagnosis.Driver{File: path, Library: library})
		}
	}
	for _, library := range filepath.SplitList(os.Getenv("OCL_ICD_FILENAMES")) {
		drivers = append(drivers, diagnosis.Driver{File: "OCL_ICD_FILENAMES", Library: library})
	}
	return drivers
}

// envForDrivers returns the environment settings under which a loader sees only these drivers.
func envForDrivers(scratch string, drivers ...diagnosis.Driver) (env []string, err error) {
	folder, err := os.MkdirTemp(scratch, "")
	for i := 0; i < len(drivers) && err == nil; i++ {
		err = os.WriteFile(filepath.Join(folder, fmt.Sprint(i, ".icd")), []byte(drivers[i].Library+"\n"), 0o600)
	}
	return []string{"OCL_ICD_VENDORS=" + folder + "/", "OCL_ICD_FILENAMES="}, err
}
