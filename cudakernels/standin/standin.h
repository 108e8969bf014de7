// A stand-in for libcuda, for tests only. driver.cc is the API, threads.cc runs a kernel's threads
// on the CPU, and memory.cc checks every load and store that they make.
#pragma once
#include <cstddef>
#include <cstdint>
#include <string>

constexpr unsigned WARP = 32, MAX_THREADS = 256, MAX_PARAMS = 8;
using Kernel = void (*)(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t);

// ---- threads.cc

// Who is running. The clock ticks whenever something orders memory accesses, and each other time
// here is that of the last such event.
struct Now {
  unsigned block, thread;
  uint64_t clock, launch_start, block_start, block_sync, warp_sync[MAX_THREADS / WARP];
};
extern Now now;

// Runs a grid to its end, and returns its first fault, or "".
std::string run_grid(Kernel kernel, const uint64_t *args, unsigned blocks, unsigned threads);
// Stops the grid, from inside one of its threads.
[[noreturn]] void fault(const char *format, ...) __attribute__((format(printf, 1, 2)));
bool on_thread_stack(uintptr_t address);

// ---- memory.cc

size_t memory_free();
uintptr_t memory_alloc(size_t bytes);  // 0 if it does not fit
bool memory_release(uintptr_t address);
bool memory_holds(uintptr_t address, size_t bytes);
// Copies' side of the check for unwritten memory.
void mark_written(uintptr_t address, size_t bytes);
bool is_written(uintptr_t address, size_t bytes);
