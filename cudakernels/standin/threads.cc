// Each CUDA thread is a fiber that runs until it reaches a barrier or a warp-level call. One warp
// runs as far ahead as it can before the next starts, and lanes do not run in step, so nothing
// works by the luck of a schedule.

#undef _FORTIFY_SOURCE  // it forbids a longjmp to another stack
#include <setjmp.h>
#include <ucontext.h>

#include <cstdarg>
#include <cstdio>

#include "device.h"
#include "standin.h"

Now now;

namespace {

enum Wait { READY, WARP_CALL, WARP_BARRIER, BLOCK_BARRIER, DONE };

struct Thread {
  jmp_buf resume;
  bool created;
  Wait wait;
  int line;  // in kernels.cu, where it waits
  uint64_t passed;
} threads[MAX_THREADS];

alignas(64) char stacks[MAX_THREADS][(32 << 10) + 576];  // a round size would share cache sets
jmp_buf scheduler;
struct { Kernel kernel; const uint64_t *args; unsigned blocks; } grid;
uint64_t exchanged[WARP];  // what each lane passed to the warp-level call that just completed
unsigned votes;            // the lanes for which that is not 0
char first_fault[256];

void park(Wait wait, int line, uint64_t value = 0) {
  Thread &self = threads[now.thread];
  self.wait = wait, self.line = line, self.passed = value;
  if (!_setjmp(self.resume)) _longjmp(scheduler, 1);
}

void thread_main() {
  for (;;) {
    const uint64_t *a = grid.args;
    grid.kernel(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7]);
    park(DONE, 0);
  }
}

// swapcontext makes a system call each time, so ucontext only starts a fiber.
void resume(unsigned index) {
  now.thread = index;
  if (_setjmp(scheduler)) return;
  if (threads[index].created) _longjmp(threads[index].resume, 1);
  threads[index].created = true;
  ucontext_t fiber;
  getcontext(&fiber);
  fiber.uc_stack.ss_sp = stacks[index], fiber.uc_stack.ss_size = sizeof stacks[index];
  makecontext(&fiber, thread_main, 0);
  setcontext(&fiber);
}

// Whether two threads wait for the same thing. If not, a card would hang or compute nonsense.
bool agree(unsigned a, unsigned b) {
  if (threads[a].wait == threads[b].wait && threads[a].line == threads[b].line) return true;
  snprintf(first_fault, sizeof first_fault, "divergence: threads %u and %u wait at lines %d and %d (0 is the end)",
           a, b, threads[a].line, threads[b].line);
  return false;
}

// Runs a warp to the next block barrier or to the end.
bool run_warp(unsigned first) {
  for (;;) {
    for (unsigned t = first; t < first + WARP; t++)
      if (resume(t), first_fault[0] || !agree(first, t)) return false;
    if (threads[first].wait >= BLOCK_BARRIER) return true;
    // As on a card, shuffles and votes do not order memory.
    if (threads[first].wait == WARP_BARRIER) now.warp_sync[first / WARP] = ++now.clock;
    votes = 0;
    for (unsigned lane = 0; lane < WARP; lane++) {
      exchanged[lane] = threads[first + lane].passed;
      votes |= unsigned(exchanged[lane] != 0) << lane;
    }
  }
}

bool run_block(unsigned size) {
  now.block_start = now.clock + 1;
  do {
    now.block_sync = ++now.clock;
    for (unsigned first = 0; first < size; first += WARP)
      if (!run_warp(first) || !agree(0, first)) return false;
  } while (threads[0].wait != DONE);
  return true;
}

void warp_call(unsigned mask, uint64_t value, int line) {
  if (mask != ~0u) fault("line %d names part of a warp, which the stand-in does not model", line);
  park(WARP_CALL, line, value);
}

}  // namespace

std::string run_grid(Kernel kernel, const uint64_t *args, unsigned blocks, unsigned size) {
  grid = {kernel, args, blocks};
  first_fault[0] = 0;
  now.launch_start = ++now.clock;
  for (now.block = 0; now.block < blocks; now.block++) {
    if (run_block(size)) continue;
    for (Thread &t : threads) t.created = false;
    return std::string(first_fault) + ", in block " + std::to_string(now.block);
  }
  return "";
}

void fault(const char *format, ...) {
  va_list args;
  va_start(args, format);
  vsnprintf(first_fault, sizeof first_fault, format, args);
  va_end(args);
  _longjmp(scheduler, 1);
}

bool on_thread_stack(uintptr_t address) { return address - uintptr_t(stacks[now.thread]) < sizeof stacks[0]; }

namespace gpu {
Index thread_index() { return {now.thread}; }
Index block_index() { return {now.block}; }
Index grid_size() { return {grid.blocks}; }
void sync_warp(int line) { park(WARP_BARRIER, line); }
void sync_block(int line) { park(BLOCK_BARRIER, line); }

unsigned long long shuffle(unsigned mask, unsigned long long value, int lane, int line) {
  warp_call(mask, value, line);
  return unsigned(lane) < WARP ? exchanged[lane] : value;
}

unsigned ballot(unsigned mask, bool vote, int line) {
  warp_call(mask, vote, line);
  return votes;
}
}  // namespace gpu
