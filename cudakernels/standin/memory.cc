// The kernels are compiled with -fsanitize=thread,bounds, which makes them call a hook before each
// load and store, but are linked to the hooks below and not to a sanitizer. Two accesses race if
// no barrier or launch orders them, whichever ran first.

#include <cstdlib>
#include <map>
#include <vector>

#include "device.h"
#include "standin.h"

extern char __start_gpu_shared[], __stop_gpu_shared[];

namespace {

constexpr size_t CAPACITY = 16 << 20, WORD = 4;

enum Kind { READ, WRITE, ATOMIC };
const char *const KIND_NAMES[] = {"read", "write", "atomic"};

struct Access {
  uint64_t time : 48, kind : 2, thread : 14;  // time 0 is never
  uint32_t block;
} __attribute__((packed));

// The history of one word: its last write, and two reads or atomics since, which are the first
// that is still unordered and the latest.
struct Shadow { Access write, first, latest; };

struct Allocation { size_t bytes; std::vector<Shadow> shadow; };
std::map<uintptr_t, Allocation, std::greater<>> allocations;
size_t used;

// The shadow of a range that lies within one allocation, or null.
Shadow *global_shadow(uintptr_t address, size_t bytes) {
  auto found = allocations.lower_bound(address);
  if (found == allocations.end() || address + bytes > found->first + found->second.bytes) return nullptr;
  return &found->second.shadow[(address - found->first) / WORD];
}

Shadow *shared_shadow(uintptr_t address, size_t bytes) {
  static std::vector<Shadow> shadow((__stop_gpu_shared - __start_gpu_shared) / WORD);
  if (address < uintptr_t(__start_gpu_shared) || address + bytes > uintptr_t(__stop_gpu_shared)) return nullptr;
  Shadow *words = &shadow[(address - uintptr_t(__start_gpu_shared)) / WORD];
  for (size_t i = 0; i < bytes / WORD; i++)
    if (words[i].write.time < now.block_start) words[i] = {};  // another block's leftovers
  return words;
}

bool ordered(Access earlier) {
  if (earlier.time < now.launch_start) return true;
  if (earlier.block != now.block) return false;
  if (earlier.thread == now.thread || earlier.time < now.block_sync) return true;
  return earlier.thread / WARP == now.thread / WARP && earlier.time < now.warp_sync[now.thread / WARP];
}

void check_word(Shadow &word, Kind kind, const char *space) {
  if (kind != WRITE && !word.write.time)
    fault("unwritten %s memory: %s by thread %u", space, KIND_NAMES[kind], now.thread);
  for (Access earlier : {word.write, word.first, word.latest})
    if ((kind == WRITE || kind != earlier.kind) && !ordered(earlier))
      fault("race in %s memory: %s by thread %u after %s by thread %u of block %u", space, KIND_NAMES[kind],
            now.thread, KIND_NAMES[earlier.kind], unsigned(earlier.thread), earlier.block);
  const Access access{now.clock, kind, now.thread, now.block};
  if (kind == WRITE) word = {access, {}, {}};
  else if (ordered(word.first)) word.first = access;
  else word.latest = access;
}

void check(void *pointer, size_t bytes, Kind kind) {
  const uintptr_t address = uintptr_t(pointer);
  if (on_thread_stack(address)) return;
  Shadow *shared = shared_shadow(address, bytes), *words = shared ? shared : global_shadow(address, bytes);
  if (!words) fault("out of bounds: %s of %zu bytes by thread %u", KIND_NAMES[kind], bytes, now.thread);
  if (bytes < WORD || address % bytes) fault("misaligned: %s of %zu bytes by thread %u", KIND_NAMES[kind], bytes, now.thread);
  for (size_t i = 0; i < bytes / WORD; i++) check_word(words[i], kind, shared ? "shared" : "global");
}

}  // namespace

size_t memory_free() { return CAPACITY - used; }

uintptr_t memory_alloc(size_t bytes) {
  if (bytes > memory_free()) return 0;
  // Aligned as on a card. The slack keeps an overrun out of the next allocation.
  const uintptr_t address = uintptr_t(aligned_alloc(256, (bytes / 256 + 256) * 256));
  allocations[address] = {bytes, std::vector<Shadow>(bytes / WORD + 1)};
  used += bytes;
  return address;
}

bool memory_release(uintptr_t address) {
  auto node = allocations.extract(address);
  if (!node) return false;
  used -= node.mapped().bytes;
  free((void *)address);
  return true;
}

bool memory_holds(uintptr_t address, size_t bytes) { return global_shadow(address, bytes); }

void mark_written(uintptr_t address, size_t bytes) {
  Shadow *words = global_shadow(address, bytes);
  const Access copy{++now.clock, WRITE, 0, 0};
  for (size_t i = 0; i < bytes / WORD; i++) words[i] = {copy, {}, {}};
}

bool is_written(uintptr_t address, size_t bytes) {
  const Shadow *words = global_shadow(address, bytes);
  for (size_t i = 0; i < bytes / WORD; i++)
    if (!words[i].write.time) return false;
  return true;
}

unsigned gpu::atomic_add(unsigned *to, unsigned value) {
  check(to, sizeof *to, ATOMIC);
  return (*to += value) - value;
}

#define HOOKS(bytes)                                            \
  void __tsan_read##bytes(void *p) { check(p, bytes, READ); }   \
  void __tsan_write##bytes(void *p) { check(p, bytes, WRITE); }

extern "C" {
HOOKS(1) HOOKS(2) HOOKS(4) HOOKS(8) HOOKS(16)
void __tsan_init() {}
void __ubsan_handle_out_of_bounds(void *, uintptr_t index) {
  fault("out of bounds: array index %zu by thread %u", size_t(index), now.thread);
}
}
