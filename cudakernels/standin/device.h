// What kernels.cu expects of CUDA C, for g++. Only what the kernels use is here.
#pragma once

#define __global__
#define __device__
#define __launch_bounds__(...)
// Blocks run one at a time, so they can all use the same static memory.
#define __shared__ __attribute__((section("gpu_shared"))) static

struct alignas(16) int4 { int x, y, z, w; };

namespace gpu {
struct Index { unsigned x; };
Index thread_index(), block_index(), grid_size();

// Waits for the whole warp, and returns what the given lane passed.
unsigned long long shuffle(unsigned mask, unsigned long long value, int lane, int line);
unsigned ballot(unsigned mask, bool vote, int line);
void sync_warp(int line);
void sync_block(int line);
unsigned atomic_add(unsigned *to, unsigned value);
inline int lane() { return thread_index().x % 32; }
}  // namespace gpu

#define threadIdx gpu::thread_index()
#define blockIdx gpu::block_index()
#define gridDim gpu::grid_size()
#define __syncthreads() gpu::sync_block(__LINE__)
#define __syncwarp() gpu::sync_warp(__LINE__)
#define __shfl_up_sync(mask, value, gap) gpu::shuffle(mask, value, gpu::lane() - (gap), __LINE__)
#define __shfl_down_sync(mask, value, gap) gpu::shuffle(mask, value, gpu::lane() + (gap), __LINE__)
#define __ballot_sync(mask, vote) gpu::ballot(mask, vote, __LINE__)
#define __popc __builtin_popcount
#define atomicAdd gpu::atomic_add

inline unsigned min(unsigned a, unsigned b) { return a < b ? a : b; }
