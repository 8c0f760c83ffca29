set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS C CXX)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(fmt REQUIRED)
find_package(ZLIB REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus 3.3 REQUIRED)

set(HDF5_PREFER_PARALLEL ON)
find_package(HDF5 1.10 REQUIRED COMPONENTS C)
if(NOT HDF5_IS_PARALLEL)
  message(FATAL_ERROR "Squall needs HDF5 built with MPI (Debian, Ubuntu: libhdf5-openmpi-dev); "
                      "point HDF5_ROOT at one")
endif()

# p4est 2.2 ships no CMake or pkg-config description.
find_path(P4EST_INCLUDE_DIR p8est.h REQUIRED)
find_library(P4EST_LIBRARY p4est REQUIRED)
find_library(SC_LIBRARY sc REQUIRED)
add_library(p4est::p4est INTERFACE IMPORTED)
target_include_directories(p4est::p4est INTERFACE ${P4EST_INCLUDE_DIR})
target_link_libraries(p4est::p4est INTERFACE ${P4EST_LIBRARY} ${SC_LIBRARY})
