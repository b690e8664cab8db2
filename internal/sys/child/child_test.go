package child

import (
	"fmt"
	"os"
	"syscall"
	"testing"
	"time"

	"example.com/kernelscope/internal/testkit"
)

var job = Job[string, int]{Name: "test", Do: SingleReply(func(order string) int {
	fmt.Println("last words")
	switch order {
	case "abort":
		_ = syscall.Kill(os.Getpid(), syscall.SIGABRT)
		time.Sleep(time.Hour)
	case "hang":
		time.Sleep(time.Hour)
	}
	return os.Getppid()
})}

func TestMain(m *testing.M) {
	job.Serve()
	testkit.Main(m)
}

func TestReplyComesFromAChild(t *testing.T) {
	if parent, err := job.Run(t.Context(), "", time.Minute); err != nil || parent != os.Getpid() {
		t.Error(parent, err)
	}
}

func TestAbortAndHangAreErrors(t *testing.T) {
	_, err := job.Run(t.Context(), "abort", time.Minute)
	testkit.WantError(t, err, "died", "last words")
	_, err = job.Run(t.Context(), "hang", 100*time.Millisecond)
	testkit.WantError(t, err, "no answer")
}
