#include "io/hdf5.hpp"

#include <hdf5.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <system_error>

namespace squall::hdf5 {
namespace {

static_assert(std::is_same_v<hid_t, std::int64_t>);

/// The root cause of the last failure, in a few words.
std::string last_error() {
  if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG || errno == EACCES) {
    return std::generic_category().message(errno);
  }
  hid_t cause = -1;
  const auto take_first = [](unsigned depth, const H5E_error2_t* error, void* found) -> herr_t {
    if (depth == 0) *static_cast<hid_t*>(found) = error->min_num;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, take_first, &cause);
  // MPI-IO gives no reason for a write that was cut short.
  if (cause == H5E_WRITEERROR) return "Write failed; the disk or the quota may be full";
  std::array<char, 128> text{};
  H5Eget_msg(cause, nullptr, text.data(), text.size());
  return text.data();
}

template <class Result>
Result checked(Result result) {
  if (result < 0) throw Error(last_error());
  return result;
}

hid_t native(Type type) {
  const std::array types{H5T_NATIVE_UINT8, H5T_NATIVE_INT32, H5T_NATIVE_INT64, H5T_NATIVE_FLOAT,
                         H5T_NATIVE_DOUBLE};
  return types[static_cast<std::size_t>(type)];
}

Handle file_access() {
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  Handle access(H5Pcreate(H5P_FILE_ACCESS));
  // Cluster file systems often have no locks, and no file is changed once it has its name.
  checked(H5Pset_file_locking(access.id(), false, true));
  errno = 0;
  return access;
}

/// Without time stamps, equal contents give equal files.
Handle creation_properties(hid_t kind) {
  Handle properties(H5Pcreate(kind));
  checked(H5Pset_obj_track_times(properties.id(), false));
  return properties;
}

Handle space_of(Shape shape) {
  const std::array size{static_cast<hsize_t>(shape.rows), static_cast<hsize_t>(shape.columns)};
  return Handle(H5Screate_simple(shape.columns == 1 ? 1 : 2, size.data(), nullptr));
}

struct Selection {
  Handle in_memory;
  Handle in_file;
};

Selection select_rows(Shape shape, std::int64_t first_row, std::size_t count) {
  const std::int64_t rows = static_cast<std::int64_t>(count) / shape.columns;
  Selection selection{space_of({rows, shape.columns}), space_of(shape)};
  const std::array start{static_cast<hsize_t>(first_row), hsize_t{0}};
  const std::array size{static_cast<hsize_t>(rows), static_cast<hsize_t>(shape.columns)};
  checked(H5Sselect_hyperslab(selection.in_file.id(), H5S_SELECT_SET, start.data(), nullptr,
                              size.data(), nullptr));
  return selection;
}

void write_attribute(const Handle& owner, const std::string& name, hid_t type, const Handle& space,
                     const void* values) {
  const Handle attribute(
      H5Acreate2(owner.id(), name.c_str(), type, space.id(), H5P_DEFAULT, H5P_DEFAULT));
  checked(H5Awrite(attribute.id(), type, values));
}

}  // namespace

void start() {
  // HDF5 1.10 crashes as it shuts down if a file has failed to close, as on a full disk. It needs
  // no shutting down, but ties that to MPI_Finalize if it finds MPI running.
  H5dont_atexit();
  checked(H5open());
  // This part of Open MPI 4, which HDF5 has no use for, overruns a buffer on paths of 250 bytes.
  setenv("OMPI_MCA_sharedfp", "^lockedfile", 0);
}

Handle::Handle(std::int64_t id) : id_(checked(id)) {}

Handle::~Handle() {
  if (id_ >= 0) H5Idec_ref(id_);
}

void Handle::close() { checked(H5Idec_ref(std::exchange(id_, -1))); }

Shape Dataset::shape() const {
  const Handle space(H5Dget_space(handle_.id()));
  std::array<hsize_t, H5S_MAX_RANK> size{1, 1};
  const int rank = checked(H5Sget_simple_extent_dims(space.id(), size.data(), nullptr));
  if (rank < 1 || rank > 2 || size[1] == 0) throw Error("A dataset is neither list nor table");
  return {static_cast<std::int64_t>(size[0]), static_cast<std::int64_t>(size[1])};
}

std::size_t Dataset::bytes_per_value() const {
  return H5Tget_size(Handle(H5Dget_type(handle_.id())).id());
}

void Dataset::write(std::int64_t first_row, Type type, const void* values,
                    std::size_t count) const {
  if (count == 0) return;
  const Selection rows = select_rows(shape(), first_row, count);
  checked(H5Dwrite(handle_.id(), native(type), rows.in_memory.id(), rows.in_file.id(), H5P_DEFAULT,
                   values));
}

void Dataset::read(std::int64_t first_row, Type type, void* values, std::size_t count) const {
  if (count == 0) return;
  const Selection rows = select_rows(shape(), first_row, count);
  checked(H5Dread(handle_.id(), native(type), rows.in_memory.id(), rows.in_file.id(), H5P_DEFAULT,
                  values));
}

Group Group::create_file(const std::filesystem::path& path, Structure structure) {
  const Handle access = file_access();
  if (structure == Structure::checksummed) {
    checked(H5Pset_libver_bounds(access.id(), H5F_LIBVER_V18, H5F_LIBVER_V18));
    // No gaps, so that every byte is under some checksum.
    checked(H5Pset_meta_block_size(access.id(), 0));
    checked(H5Pset_small_data_block_size(access.id(), 0));
  }
  return Group(Handle(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access.id())));
}

Group Group::open_to_fill(const std::filesystem::path& path, const Communicator& communicator) {
  const Handle access = file_access();
  // A write that is held back would fail in a destructor, unseen.
  checked(H5Pset_sieve_buf_size(access.id(), 0));
  // Starting MPI-IO takes longer than a small run.
  if (communicator.size() > 1) {
    checked(H5Pset_fapl_mpio(access.id(), communicator.handle(), MPI_INFO_NULL));
  }
  return Group(Handle(H5Fopen(path.c_str(), H5F_ACC_RDWR, access.id())));
}

Group Group::open_file(const std::filesystem::path& path) {
  const Handle access = file_access();
  return Group(Handle(H5Fopen(path.c_str(), H5F_ACC_RDONLY, access.id())));
}

Group Group::create_group(const std::string& name) {
  const Handle properties = creation_properties(H5P_GROUP_CREATE);
  return Group(
      Handle(H5Gcreate2(handle_.id(), name.c_str(), H5P_DEFAULT, properties.id(), H5P_DEFAULT)));
}

Group Group::group(const std::string& name) const {
  return Group(Handle(H5Gopen2(handle_.id(), name.c_str(), H5P_DEFAULT)));
}

Dataset Group::create_dataset(const std::string& name, Type type, Shape shape) {
  const Handle properties = creation_properties(H5P_DATASET_CREATE);
  checked(H5Pset_alloc_time(properties.id(), H5D_ALLOC_TIME_EARLY));
  checked(H5Pset_fill_time(properties.id(), H5D_FILL_TIME_NEVER));
  const Handle space = space_of(shape);
  return Dataset(Handle(H5Dcreate2(handle_.id(), name.c_str(), native(type), space.id(),
                                   H5P_DEFAULT, properties.id(), H5P_DEFAULT)));
}

Dataset Group::dataset(const std::string& name) const {
  return Dataset(Handle(H5Dopen2(handle_.id(), name.c_str(), H5P_DEFAULT)));
}

bool Group::has(const std::string& name) const {
  return checked(H5Lexists(handle_.id(), name.c_str(), H5P_DEFAULT)) > 0;
}

std::vector<std::string> Group::names() const {
  std::vector<std::string> found;
  const auto add = [](hid_t, const char* name, const H5L_info_t*, void* list) -> herr_t {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  checked(H5Literate(handle_.id(), H5_INDEX_NAME, H5_ITER_INC, nullptr, add, &found));
  return found;
}

void Group::set_text(const std::string& name, const std::string& text) {
  const Handle type(H5Tcopy(H5T_C_S1));
  checked(H5Tset_size(type.id(), text.size()));
  checked(H5Tset_strpad(type.id(), H5T_STR_NULLPAD));
  write_attribute(handle_, name, type.id(), Handle(H5Screate(H5S_SCALAR)), text.data());
}

void Group::set_attribute(const std::string& name, Type type, const void* values,
                          std::size_t count) {
  const Handle space = count == scalar ? Handle(H5Screate(H5S_SCALAR))
                                       : space_of({static_cast<std::int64_t>(count)});
  write_attribute(handle_, name, native(type), space, values);
}

void Group::get_attribute(const std::string& name, Type type, void* values,
                          std::size_t count) const {
  const Handle attribute(H5Aopen(handle_.id(), name.c_str(), H5P_DEFAULT));
  const Handle space(H5Aget_space(attribute.id()));
  if (H5Sget_simple_extent_npoints(space.id()) != static_cast<hssize_t>(count)) {
    throw Error("The attribute " + name + " has the wrong length");
  }
  checked(H5Aread(attribute.id(), native(type), values));
}

}  // namespace squall::hdf5
