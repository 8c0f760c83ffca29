// The little of HDF5 that Squall uses. In a file that ranks share, all but `Dataset::write` is
// collective.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "amr/exec/communicator.hpp"

namespace squall::hdf5 {

/// Call before MPI starts; it steers round two crashes in the libraries.
void start();

/// One rank's own failure.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

enum class Type { uint8, int32, int64, float32, float64 };

template <class T>
constexpr Type type_of() {
  static_assert(std::is_signed_v<T> ? sizeof(T) == 4 || sizeof(T) == 8 : sizeof(T) == 1);
  if constexpr (sizeof(T) == 1) return Type::uint8;
  if constexpr (std::is_integral_v<T>) return sizeof(T) == 4 ? Type::int32 : Type::int64;
  return sizeof(T) == 4 ? Type::float32 : Type::float64;
}

/// Owns an identifier of any kind.
class Handle {
 public:
  /// Throws `Error` if `id` reports a failure.
  explicit Handle(std::int64_t id);
  Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, -1)) {}
  Handle& operator=(Handle&&) = delete;
  ~Handle();

  [[nodiscard]] std::int64_t id() const { return id_; }
  /// Reports a failure, which the destructor cannot.
  void close();

 private:
  std::int64_t id_;
};

/// One column is stored as a list, and more as a table.
struct Shape {
  std::int64_t rows = 0;
  std::int64_t columns = 1;

  bool operator==(const Shape&) const = default;
};

class Dataset {
 public:
  explicit Dataset(Handle handle) : handle_(std::move(handle)) {}

  [[nodiscard]] Shape shape() const;
  [[nodiscard]] std::size_t bytes_per_value() const;

  /// Whole rows, converted from or to the stored type.
  template <class T>
  void write(std::int64_t first_row, std::span<const T> values) const {
    write(first_row, type_of<T>(), values.data(), values.size());
  }
  template <class T>
  void read(std::int64_t first_row, std::span<T> values) const {
    read(first_row, type_of<T>(), values.data(), values.size());
  }

 private:
  void write(std::int64_t first_row, Type type, const void* values, std::size_t count) const;
  void read(std::int64_t first_row, Type type, void* values, std::size_t count) const;

  Handle handle_;
};

/// With checksums on its structure, a damaged file fails to open where it could crash the reader.
enum class Structure { plain, checksummed };

class Group {
 public:
  /// On this rank alone. A file is its root group.
  static Group create_file(const std::filesystem::path& path, Structure structure);
  /// To write the values of its datasets, and nothing else. Collective, as is closing it.
  static Group open_to_fill(const std::filesystem::path& path, const Communicator& communicator);
  /// To read, on this rank alone. Needs no MPI.
  static Group open_file(const std::filesystem::path& path);
  /// Finishes a file, once all that was opened in it is gone.
  void close() { handle_.close(); }

  Group create_group(const std::string& name);
  [[nodiscard]] Group group(const std::string& name) const;
  Dataset create_dataset(const std::string& name, Type type, Shape shape);
  [[nodiscard]] Dataset dataset(const std::string& name) const;
  [[nodiscard]] bool has(const std::string& name) const;
  /// In alphabetical order.
  [[nodiscard]] std::vector<std::string> names() const;

  /// Fixed-length ASCII with no terminator, the one kind that every ParaView reads.
  void set_text(const std::string& name, const std::string& text);
  template <class T>
  void set_number(const std::string& name, T value) {
    set_attribute(name, type_of<T>(), &value, scalar);
  }
  template <class List>
  void set_list(const std::string& name, const List& values) {
    set_attribute(name, type_of<typename List::value_type>(), values.data(), values.size());
  }

  template <class T>
  [[nodiscard]] T number(const std::string& name) const {
    T value{};
    get_attribute(name, type_of<T>(), &value, 1);
    return value;
  }
  /// The stored list must be as long as `values`.
  template <class List>
  void get_list(const std::string& name, List& values) const {
    get_attribute(name, type_of<typename List::value_type>(), values.data(), values.size());
  }

 private:
  static constexpr std::size_t scalar = SIZE_MAX;

  explicit Group(Handle handle) : handle_(std::move(handle)) {}
  void set_attribute(const std::string& name, Type type, const void* values, std::size_t count);
  void get_attribute(const std::string& name, Type type, void* values, std::size_t count) const;

  Handle handle_;
};

}  // namespace squall::hdf5
