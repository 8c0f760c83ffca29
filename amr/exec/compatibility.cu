#include "amr/exec/back_ends.hpp"

namespace squall {
namespace {

__global__ void do_nothing() {}

}  // namespace

bool gpu_runs_this_build() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, do_nothing) == cudaSuccess;
}

}  // namespace squall
