// PoCL's LLVM installs its own signal handlers, which would turn a Go panic or Ctrl-C into a crash.
// So Go's handlers are saved first, and are put back after each call that may load or run LLVM.
#include <signal.h>

#include "loader.h"

enum { standard_signals = 32 };

static struct sigaction saved[standard_signals];
static _Atomic unsigned taken;

unsigned ks_taken_signals(void) { return taken; }

void ks_save_signals(void) {
    for (int s = 1; s < standard_signals; s++) sigaction(s, NULL, &saved[s]);
}

void ks_restore_signals(void) {
    for (int s = 1; s < standard_signals; s++) {
        struct sigaction now;
        // PoCL's SIGFPE handler steps over a kernel's division by zero, so it stays. Go checks divisors itself.
        if (s == SIGFPE || sigaction(s, NULL, &now) != 0) continue;
        // A handler with both flags is Go's. It may differ from the saved one, if os/signal has set it since.
        int ours = (now.sa_flags & SA_RESTART) && (now.sa_flags & SA_ONSTACK);
        if (ours || now.sa_sigaction == saved[s].sa_sigaction) continue;
        taken |= 1u << s;
        sigaction(s, &saved[s], NULL);
    }
}
