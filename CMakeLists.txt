cmake_minimum_required(VERSION 3.22)
project(Squall VERSION 0.1.0 LANGUAGES C CXX)

option(SQUALL_CUDA "Build the GPU code where nvcc is found" ON)
option(SQUALL_TESTS "Provide the target squall_tests, and register the tests with CTest" ON)
set(SQUALL_CPU_ARCH native CACHE STRING "The processor to build for, as -march names it")

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Compilers)
include(Dependencies)
include(Layers)

squall_layer(amr MPI::MPI_CXX OpenMP::OpenMP_CXX fmt::fmt p4est::p4est)
squall_layer(solvers squall_amr)

if(SQUALL_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
