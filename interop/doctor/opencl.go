package doctor

/*
#cgo LDFLAGS: -ldl
#include <dlfcn.h>
#include <locale.h>
#include <stdlib.h>

// Returns why the library cannot be loaded, or NULL if it can.
static const char *load_error(const char *library) { return dlopen(library, RTLD_LAZY) ? NULL : dlerror(); }
static _Bool use_user_locale(void) { return setlocale(LC_ALL, "") && *localeconv()->decimal_point != '.'; }
*/
import "C"

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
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

// useUserLocale switches to the user's locale, as GUI toolkits do, and reports whether it has a decimal comma.
func useUserLocale() bool { return bool(C.use_user_locale()) }

// listingRequest asks a child for a listing.
type listingRequest struct {
	Choice  string // the user's choice of device
	Library string // set when the child loads this one driver alone
}

// listing is what one child has found out about OpenCL.
type listing struct {
	diagnosis.OpenCL
	Wanted   []int    // the numbers of the devices that match the choice
	Mismatch string   // why no device matches the choice
	Signals  []string // the signals whose handlers the drivers replace
	LLVM     []string // the copies of LLVM that the drivers load
}

var openCLSurvey = child.Job[listingRequest, listing]{Name: "doctor's OpenCL", Do: listOpenCL}

// listOpenCL runs in a child, and describes the loader and the devices that it finds.
func listOpenCL(request listingRequest, answer func(listing)) {
	var l listing
	wanted, err := compute.Devices(request.Choice)
	for _, d := range wanted {
		l.Wanted = append(l.Wanted, compute.Number(d))
	}
	l.Result = passed
	l.Devices = listDevices()
	if _, none := compute.Devices(""); none != nil {
		cause, _, _ := strings.Cut(none.Error(), "; ")
		l.Result = diagnosis.Result{Outcome: diagnosis.Absent, Detail: cause}
	} else if err != nil {
		l.Mismatch = err.Error()
	}

	if request.Library != "" && len(l.Devices) == 0 {
		l.Detail = cmp.Or(C.GoString(C.load_error(C.CString(request.Library))), "it has no device")
		if strings.Trim(request.Library, "\uFEFF\r\t ") != request.Library {
			l.Detail = fmt.Sprintf("the loader looks for %+q, with the file's stray characters; "+
				"save that as one plain line", request.Library)
		}
	}

	for _, s := range cl.TakenSignals() {
		l.Signals = append(l.Signals, unix.SignalName(s))
	}
	if loaders := loadedLibraries("libOpenCL.so"); len(loaders) > 0 {
		const maxBytes = 16 << 20
		code, _ := files.Head(loaders[0], maxBytes)
		l.Loader = loaders[0]
		l.Layers = bytes.Contains(code, []byte(layer.Variable))
	}
	l.LLVM = loadedLLVM()
	l.DecimalComma = useUserLocale()
	answer(l)
}

func listDevices() (devices []diagnosis.Device) {
	platforms, _ := cl.Platforms()
	seen := map[string]int{}
	for _, p := range platforms {
		for _, d := range p.Devices() {
			devices = append(devices, diagnosis.Device{
				ID:         fmt.Sprintf("%s #%d", p.Name(), seen[p.Name()]),
				Number:     compute.Number(d),
				Name:       d.Name,
				Driver:     d.Driver,
				GPU:        d.GPU,
				UUID:       uuid(d.UUID),
				Emulated:   p.HasFunction(layer.MarkerFunction),
				Extensions: d.Extensions(),
			})
			seen[p.Name()]++
		}
	}
	return devices
}

// surveyOpenCL loads all drivers together, and each driver alone. If they crash or hang together, the doctor goes on
// with those that work alone. If all of them work alone, it goes on with the first.
func (s *session) surveyOpenCL(scratch string) error {
	drivers := installedDrivers()
	var surveys sync.WaitGroup
	defer surveys.Wait()
	for i := range drivers {
		d := &drivers[i]
		env, err := envForDrivers(scratch, *d)
		if err != nil {
			return err
		}
		surveys.Go(func() {
			l, lost := runSurvey(s, openCLSurvey, listingRequest{Library: d.Library}, env)
			d.Result = cmp.Or(lost, l.Result)
			d.Signals = l.Signals
			d.LLVM = l.LLVM
		})
	}
	l, lost := runSurvey(s, openCLSurvey, listingRequest{Choice: s.Device}, nil)
	surveys.Wait()

	broken := func(d diagnosis.Driver) bool { return d.Outcome != diagnosis.Pass }
	working := slices.DeleteFunc(slices.Clone(drivers), broken)
	if lost.Outcome != "" {
		var err error
		if len(working) == len(drivers) && len(working) > 0 {
			working = working[:1]
		}
		s.env, err = envForDrivers(scratch, working...)
		if err != nil {
			return err
		}
		l, _ = runSurvey(s, openCLSurvey, listingRequest{Choice: s.Device}, s.env)
		l.Result = lost
	}

	l.Drivers = drivers
	l.Devices = append([]diagnosis.Device{}, l.Devices...) // so that the JSON has [] and not null
	s.report.OpenCL = l.OpenCL
	s.wanted = l.Wanted
	if l.Mismatch != "" {
		return errors.New(l.Mismatch)
	}
	return nil
}
