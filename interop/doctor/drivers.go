package doctor

/*
#cgo LDFLAGS: -ldl
#include <dlfcn.h>
#include <locale.h>
#include <stdlib.h>

static const char *why_not(const char *library) { return dlopen(library, RTLD_LAZY) ? NULL : dlerror(); }
static _Bool take_locale(void) { return setlocale(LC_ALL, "") && *localeconv()->decimal_point != '.'; }
*/
import "C"

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/sys/child"
	"example.com/kernelscope/internal/sys/files"
	"example.com/kernelscope/interop/doctor/diagnosis"
	"example.com/kernelscope/interop/internal/layer"
)

// takeLocale does as GUI toolkits do, and reports whether numbers then have a decimal comma.
func takeLocale() bool { return bool(C.take_locale()) }

type listingOrder struct {
	Choice  string
	Library string // of a driver that is loaded alone
}

type listing struct {
	diagnosis.OpenCL
	Wanted        []int
	Mismatch      string // why no device is wanted
	Signals, LLVM []string
}

var openCLSurvey = child.Job[listingOrder, listing]{Name: "doctor's OpenCL", Do: func(o listingOrder, answer func(listing)) {
	var l listing
	wanted, err := compute.Devices(o.Choice)
	for _, d := range wanted {
		l.Wanted = append(l.Wanted, compute.Number(d))
	}
	l.Result, l.Devices = passed, listDevices()
	if _, none := compute.Devices(""); none != nil {
		cause, _, _ := strings.Cut(none.Error(), "; ")
		l.Result = diagnosis.Result{Outcome: diagnosis.Absent, Detail: cause}
	} else if err != nil {
		l.Mismatch = err.Error()
	}
	if o.Library != "" && len(l.Devices) == 0 {
		l.Detail = cmp.Or(C.GoString(C.why_not(C.CString(o.Library))), "it has no device")
		if strings.Trim(o.Library, "\uFEFF\r\t ") != o.Library {
			l.Detail = fmt.Sprintf("the loader looks for %+q, with the file's stray characters; save that as one plain line", o.Library)
		}
	}
	for _, s := range cl.TakenSignals() {
		l.Signals = append(l.Signals, unix.SignalName(s))
	}
	if loaders := loaded("libOpenCL.so"); len(loaders) > 0 {
		const maxBytes = 16 << 20
		code, _ := files.Head(loaders[0], maxBytes)
		l.Loader = loaders[0]
		l.Layers = bytes.Contains(code, []byte(layer.Variable))
	}
	l.LLVM, l.DecimalComma = loadedLLVM(), takeLocale()
	answer(l)
}}

func listDevices() (devices []diagnosis.Device) {
	platforms, _ := cl.Platforms()
	seen := map[string]int{}
	for _, p := range platforms {
		for _, d := range p.Devices() {
			devices = append(devices, diagnosis.Device{
				ID: fmt.Sprintf("%s #%d", p.Name(), seen[p.Name()]), Number: compute.Number(d), Name: d.Name, Driver: d.Driver,
				GPU: d.GPU, UUID: uuid(d.UUID), Emulated: p.Offers(layer.Handshake), Extensions: d.Extensions(),
			})
			seen[p.Name()]++
		}
	}
	return devices
}

// installedDrivers looks where the loaders do.
func installedDrivers() []diagnosis.Driver {
	drivers := []diagnosis.Driver{}
	folder := cmp.Or(os.Getenv("OPENCL_VENDOR_PATH"), "/etc/OpenCL/vendors")
	named := cmp.Or(os.Getenv("OCL_ICD_VENDORS"), folder)
	entries, err := os.ReadDir(named)
	var paths []string
	for _, entry := range entries {
		paths = append(paths, filepath.Join(named, entry.Name()))
	}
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
			library, _, _ := strings.Cut(string(data), "\n") // a loader keeps a CR or a BOM too
			drivers = append(drivers, diagnosis.Driver{File: path, Library: library})
		}
	}
	for _, library := range filepath.SplitList(os.Getenv("OCL_ICD_FILENAMES")) {
		drivers = append(drivers, diagnosis.Driver{File: "OCL_ICD_FILENAMES", Library: library})
	}
	return drivers
}

// only returns the settings under which a loader sees just these drivers.
func only(scratch string, drivers ...diagnosis.Driver) (env []string, err error) {
	folder, err := os.MkdirTemp(scratch, "")
	for i := 0; i < len(drivers) && err == nil; i++ {
		err = os.WriteFile(filepath.Join(folder, fmt.Sprint(i, ".icd")), []byte(drivers[i].Library+"\n"), 0o600)
	}
	return []string{"OCL_ICD_VENDORS=" + folder + "/", "OCL_ICD_FILENAMES="}, err
}

// surveyOpenCL loads the drivers together and each alone. If together they crash or hang, it goes on with those that are sound.
func (v *visit) surveyOpenCL(scratch string) error {
	drivers := installedDrivers()
	var surveys sync.WaitGroup
	defer surveys.Wait()
	for i := range drivers {
		d := &drivers[i]
		env, err := only(scratch, *d)
		if err != nil {
			return err
		}
		surveys.Go(func() {
			l, lost := ask(v, openCLSurvey, listingOrder{Library: d.Library}, env)
			d.Result = cmp.Or(lost, l.Result)
			d.Signals = l.Signals
			d.LLVM = l.LLVM
		})
	}
	l, lost := ask(v, openCLSurvey, listingOrder{Choice: v.Device}, nil)
	surveys.Wait()
	sound := slices.DeleteFunc(slices.Clone(drivers), func(d diagnosis.Driver) bool { return d.Outcome != diagnosis.Pass })
	if lost.Outcome != "" {
		var err error
		if len(sound) == len(drivers) && len(sound) > 0 {
			sound = sound[:1]
		}
		v.env, err = only(scratch, sound...)
		if err != nil {
			return err
		}
		l, _ = ask(v, openCLSurvey, listingOrder{Choice: v.Device}, v.env)
		l.Result = lost
	}
	l.Drivers = drivers
	l.Devices = append([]diagnosis.Device{}, l.Devices...)
	v.report.OpenCL = l.OpenCL
	v.wanted = l.Wanted
	if l.Mismatch != "" {
		return errors.New(l.Mismatch)
	}
	return nil
}
