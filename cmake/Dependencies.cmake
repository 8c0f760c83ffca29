set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS C CXX)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(fmt REQUIRED)

# p4est 2.2 ships no CMake or pkg-config description.
find_path(P4EST_INCLUDE_DIR p8est.h REQUIRED)
find_library(P4EST_LIBRARY p4est REQUIRED)
find_library(SC_LIBRARY sc REQUIRED)
add_library(p4est::p4est INTERFACE IMPORTED)
target_include_directories(p4est::p4est INTERFACE ${P4EST_INCLUDE_DIR})
target_link_libraries(p4est::p4est INTERFACE ${P4EST_LIBRARY} ${SC_LIBRARY})
