// The driver calls that the Go package makes. As on a card, copies and launches are only queued,
// a context belongs to a thread, and a fault surfaces at a later call and stays.
//
// With -DREAL_HEADERS the declarations are NVIDIA's, so the compiler checks every signature,
// exported name and constant here against cuda.h.

#include <dlfcn.h>

#include <chrono>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <vector>

#include "standin.h"

#ifdef REAL_HEADERS
#include <cuda.h>
#pragma GCC diagnostic error "-Wmissing-declarations"
#else
#include "types.h"
#endif

struct CUctx_st { int users; std::string fault; };
struct CUfunc_st { std::string name; Kernel kernel; std::vector<size_t> param_bytes; };
struct CUmod_st { std::string ptx; std::list<CUfunc_st> functions; };
struct CUevent_st { int queued; std::chrono::steady_clock::time_point at; };

namespace {

std::mutex lock;
bool initialized;
CUctx_st context;
thread_local CUcontext current;
std::deque<std::function<void()>> stream;
std::map<uintptr_t, size_t, std::greater<>> pinned;

// Starts every call that needs a context.
#define ENTER                                                     \
  std::lock_guard guard(lock);                                    \
  if (!current || !context.users) return CUDA_ERROR_INVALID_CONTEXT; \
  if (!context.fault.empty()) return CUDA_ERROR_LAUNCH_FAILED

#define REQUIRE(condition) if (!(condition)) return CUDA_ERROR_INVALID_VALUE

// Runs queued work only as far as the host waits for it, which exposes a missing wait.
CUresult drain(CUevent until = nullptr) {
  for (; !stream.empty() && (!until || until->queued) && context.fault.empty(); stream.pop_front()) stream.front()();
  if (context.fault.empty()) return CUDA_SUCCESS;
  stream.clear();
  return CUDA_ERROR_LAUNCH_FAILED;
}

bool is_pinned(const void *host, size_t bytes) {
  auto found = pinned.lower_bound(uintptr_t(host));
  return found != pinned.end() && uintptr_t(host) + bytes <= found->first + found->second;
}

CUresult queue_copy(uintptr_t dst, uintptr_t src, size_t bytes) {
  stream.push_back([=] {
    if (memory_holds(src, bytes) && !is_written(src, bytes)) context.fault = "unwritten global memory: copied";
    memcpy((void *)dst, (void *)src, bytes);
    if (memory_holds(dst, bytes)) mark_written(dst, bytes);
  });
  return CUDA_SUCCESS;
}

// Tests set these variables to get an older driver or card.
int setting(const char *name, int otherwise) { return getenv(name) ? atoi(getenv(name)) : otherwise; }

}  // namespace

extern "C" {

// Its presence tells the Go package that no time measured here is a card's.
void repro_stand_in();
void repro_stand_in() {}

CUresult cuInit(unsigned flags) {
  std::lock_guard guard(lock);
  REQUIRE(flags == 0);
  initialized = setting("STANDIN_CARDS", 1) > 0;
  return initialized ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

CUresult cuDriverGetVersion(int *version) { return *version = setting("STANDIN_CUDA", 12000), CUDA_SUCCESS; }

CUresult cuGetErrorString(CUresult error, const char **text) {
  switch (error) {
    case CUDA_ERROR_LAUNCH_FAILED: return *text = context.fault.c_str(), CUDA_SUCCESS;
    case CUDA_ERROR_OUT_OF_MEMORY: return *text = "out of memory", CUDA_SUCCESS;
    case CUDA_ERROR_NO_DEVICE: return *text = "no card", CUDA_SUCCESS;
    default: return *text = nullptr, CUDA_ERROR_INVALID_VALUE;
  }
}

CUresult cuDeviceGet(CUdevice *card, int ordinal) {
  REQUIRE(initialized && ordinal == 0);
  return *card = 0, CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char *name, int size, CUdevice) { return strncpy(name, "stand-in", size), CUDA_SUCCESS; }

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute which, CUdevice) {
  switch (which) {
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT: return *value = setting("STANDIN_MULTIPROCESSORS", 1), CUDA_SUCCESS;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: return *value = setting("STANDIN_CAPABILITY", 7), CUDA_SUCCESS;
    default: return CUDA_ERROR_INVALID_VALUE;
  }
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *retained, CUdevice) {
  std::lock_guard guard(lock);
  if (context.users++ == 0) context.fault.clear();
  return *retained = &context, CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease_v2(CUdevice) {
  std::lock_guard guard(lock);
  return context.users > 0 ? context.users--, CUDA_SUCCESS : CUDA_ERROR_INVALID_CONTEXT;
}

CUresult cuCtxSetCurrent(CUcontext to) { return current = to, CUDA_SUCCESS; }
CUresult cuCtxSynchronize() { ENTER; return drain(); }

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
  ENTER;
  return *module = new CUmod_st{(const char *)image, {}}, CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule module) { ENTER; REQUIRE(stream.empty()); return delete module, CUDA_SUCCESS; }

// The code is the g++ build of the kernel. Its name and parameters come from the PTX, as on a card.
CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
  ENTER;
  Dl_info self;
  dladdr((void *)repro_stand_in, &self);
  CUfunc_st found{name, Kernel(dlsym(dlopen(self.dli_fname, RTLD_NOW | RTLD_NOLOAD), name)), {}};
  const std::string &ptx = module->ptx;
  size_t at = ptx.find(".entry " + found.name + "(");
  if (!found.kernel || at == ptx.npos) return CUDA_ERROR_NOT_FOUND;
  for (size_t end = ptx.find(')', at); (at = ptx.find(".param .u", at + 1)) < end;)
    found.param_bytes.push_back(atoi(&ptx[at + strlen(".param .u")]) / 8);
  REQUIRE(found.param_bytes.size() <= MAX_PARAMS);
  return *function = &module->functions.emplace_back(found), CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction f, unsigned blocks, unsigned grid_y, unsigned grid_z, unsigned threads,
                        unsigned block_y, unsigned block_z, unsigned shared_bytes, CUstream on, void **params, void **extra) {
  ENTER;
  REQUIRE(blocks > 0 && blocks < 1u << 31 && threads > 0 && threads <= MAX_THREADS && threads % WARP == 0);
  REQUIRE(grid_y == 1 && grid_z == 1 && block_y == 1 && block_z == 1 && !shared_bytes && !on && !extra);
  std::vector<uint64_t> args(MAX_PARAMS);
  for (size_t i = 0; i < f->param_bytes.size(); i++) memcpy(&args[i], params[i], f->param_bytes[i]);
  stream.push_back([=] {
    const std::string fault = run_grid(f->kernel, args.data(), blocks, threads);
    if (!fault.empty()) context.fault = f->name + ": " + fault;
  });
  return CUDA_SUCCESS;
}

CUresult cuMemGetInfo_v2(size_t *free, size_t *total) { ENTER; return *total = *free = memory_free(), CUDA_SUCCESS; }

CUresult cuMemAlloc_v2(CUdeviceptr *address, size_t bytes) {
  ENTER;
  REQUIRE(bytes > 0);
  return (*address = memory_alloc(bytes)) ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult cuMemFree_v2(CUdeviceptr address) { ENTER; REQUIRE(stream.empty() && memory_release(address)); return CUDA_SUCCESS; }

CUresult cuMemHostAlloc(void **host, size_t bytes, unsigned) {
  ENTER;
  return pinned[uintptr_t(*host = malloc(bytes))] = bytes, CUDA_SUCCESS;
}

CUresult cuMemFreeHost(void *host) {
  ENTER;
  REQUIRE(stream.empty() && pinned.erase(uintptr_t(host)));
  return free(host), CUDA_SUCCESS;
}

CUresult cuMemcpyHtoDAsync_v2(CUdeviceptr dst, const void *src, size_t bytes, CUstream on) {
  ENTER;
  REQUIRE(!on && memory_holds(dst, bytes) && is_pinned(src, bytes));
  return queue_copy(dst, uintptr_t(src), bytes);
}

CUresult cuMemcpyDtoHAsync_v2(void *dst, CUdeviceptr src, size_t bytes, CUstream on) {
  ENTER;
  REQUIRE(!on && is_pinned(dst, bytes) && memory_holds(src, bytes));
  return queue_copy(uintptr_t(dst), src, bytes);
}

CUresult cuMemcpyDtoDAsync_v2(CUdeviceptr dst, CUdeviceptr src, size_t bytes, CUstream on) {
  ENTER;
  REQUIRE(!on && memory_holds(dst, bytes) && memory_holds(src, bytes));
  return queue_copy(dst, src, bytes);
}

CUresult cuEventCreate(CUevent *event, unsigned) { ENTER; return *event = new CUevent_st{}, CUDA_SUCCESS; }
CUresult cuEventDestroy_v2(CUevent event) { ENTER; REQUIRE(!event->queued); return delete event, CUDA_SUCCESS; }
CUresult cuEventSynchronize(CUevent event) { ENTER; return drain(event); }

CUresult cuEventRecord(CUevent event, CUstream on) {
  ENTER;
  REQUIRE(!on);
  event->queued++;
  stream.push_back([=] { event->queued--, event->at = std::chrono::steady_clock::now(); });
  return CUDA_SUCCESS;
}

CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end) {
  ENTER;
  if (start->queued || end->queued) return CUDA_ERROR_NOT_READY;
  return *milliseconds = std::chrono::duration<float, std::milli>(end->at - start->at).count(), CUDA_SUCCESS;
}

}  // extern "C"
