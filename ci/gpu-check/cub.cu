// The yardstick: NVIDIA's own radix sort on as many pairs as the offload experiments sort at the
// paper profile. It prints the median time in Go's benchmark format, or exits with 77 if it can use no card.

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cub/device/device_radix_sort.cuh>
#include <random>
#include <vector>

#define CHECK(call)                                                  \
  if (cudaError_t error = (call)) {                                  \
    fprintf(stderr, "%s: %s\n", #call, cudaGetErrorString(error));   \
    exit(1);                                                         \
  }

int main() {
  int cards = 0;
  if (cudaError_t error = cudaGetDeviceCount(&cards)) {  // also where the toolkit is newer than the driver
    fprintf(stderr, "%s\n", cudaGetErrorString(error));
    return 77;
  }

  constexpr int n = 125000000, rounds = 7;
  constexpr size_t bytes = n * sizeof(int);
  std::vector<int> host(n);
  std::generate(host.begin(), host.end(), std::mt19937(1));

  // CUB takes keys and values as separate arrays. Each value is its key, so the result can be checked.
  int *keys, *values, *sorted_keys, *sorted_values;
  for (int **array : {&keys, &values, &sorted_keys, &sorted_values}) {
    CHECK(cudaMalloc(array, bytes));
    CHECK(cudaMemcpy(*array, host.data(), bytes, cudaMemcpyHostToDevice));
  }
  void *scratch = nullptr;
  size_t scratch_bytes = 0;
  auto sort = [&] { return cub::DeviceRadixSort::SortPairs(scratch, scratch_bytes, keys, sorted_keys, values, sorted_values, n); };
  CHECK(sort());  // With no scratch space, it only says how much it needs.
  CHECK(cudaMalloc(&scratch, scratch_bytes));
  CHECK(sort());

  cudaEvent_t start, stop;
  CHECK(cudaEventCreate(&start));
  CHECK(cudaEventCreate(&stop));
  float ms[rounds];
  for (float &took : ms) {
    CHECK(cudaEventRecord(start));
    CHECK(sort());
    CHECK(cudaEventRecord(stop));
    CHECK(cudaEventSynchronize(stop));
    CHECK(cudaEventElapsedTime(&took, start, stop));
  }

  CHECK(cudaMemcpy(host.data(), sorted_values, bytes, cudaMemcpyDeviceToHost));
  if (!std::is_sorted(host.begin(), host.end())) {
    fprintf(stderr, "CUB's result is not sorted\n");
    return 1;
  }
  std::sort(ms, ms + rounds);
  printf("BenchmarkCUB/bytes=%zu %d %g sec/op\n", 2 * bytes, rounds, ms[rounds / 2] / 1e3);
}
