if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Neither math flag changes a result; they let loops with square roots and choices vectorise.
set(cxx_flags -march=${SQUALL_CPU_ARCH} -fno-math-errno -fno-trapping-math -Wall -Wextra -Wshadow)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${cxx_flags}>")

set(SQUALL_HAS_CUDA OFF)
if(SQUALL_CUDA)
  include(CheckLanguage)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    set(SQUALL_HAS_CUDA ON)
  endif()
endif()

if(SQUALL_HAS_CUDA)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    # This machine's card; a login node has none, and gets the H100's code.
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                    OUTPUT_VARIABLE capabilities ERROR_QUIET)
    if(capabilities MATCHES "^([0-9]+)\\.([0-9])")
      set(CMAKE_CUDA_ARCHITECTURES ${CMAKE_MATCH_1}${CMAKE_MATCH_2})
    else()
      set(CMAKE_CUDA_ARCHITECTURES 90)
    endif()
  endif()
  enable_language(CUDA)
  find_package(CUDAToolkit 12 REQUIRED)
  set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
  # CMake before 3.25 cannot ask nvcc for C++20 itself.
  set(CMAKE_CUDA_STANDARD_DEFAULT "")
  set(cuda_flags -std=c++20 --expt-relaxed-constexpr -lineinfo)
  add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:${cuda_flags}>")
  add_compile_definitions(SQUALL_HAS_CUDA)
  list(JOIN CMAKE_CUDA_ARCHITECTURES " " architectures)
  set(gpu_code "CUDA ${CUDAToolkit_VERSION} for architecture ${architectures}")
  message(STATUS "Squall: building for the CPU and for GPU architecture ${CMAKE_CUDA_ARCHITECTURES}")
else()
  set(gpu_code "no GPU code")
  message(STATUS "Squall: building for the CPU only")
endif()

# What `squall doctor` prints.
string(JOIN ", " SQUALL_BUILD $<CONFIG> "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}"
            -march=${SQUALL_CPU_ARCH} ${gpu_code})
