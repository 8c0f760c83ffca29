#pragma once

#include <cuda_runtime_api.h>

#include <stdexcept>
#include <string>

namespace squall {

inline void check_cuda(cudaError_t status) {
  if (status != cudaSuccess) {
    throw std::runtime_error(std::string("the GPU failed: ") + cudaGetErrorString(status));
  }
}

}  // namespace squall
