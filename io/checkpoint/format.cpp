#include "io/checkpoint/format.hpp"

#include <zlib.h>

#include <nlohmann/json.hpp>

namespace squall {
namespace {

using nlohmann::json;

json encode(const Notes& notes) {
  json object = json::object();
  for (const auto& [name, value] : notes.values) {
    object[name] = std::visit([](const auto& held) { return json(held); }, value);
  }
  return object;
}

Notes::Value decode_value(const json& value) {
  if (value.is_number_integer()) return value.get<std::int64_t>();
  if (value.is_number()) return value.get<double>();
  if (value.is_string()) return value.get<std::string>();
  return value.get<std::vector<double>>();
}

Notes decode(const json& object) {
  Notes notes;
  for (const auto& item : object.items()) notes.values[item.key()] = decode_value(item.value());
  return notes;
}

}  // namespace

std::int64_t checksum_of_rows(std::span<const std::byte> rows, std::size_t row_bytes,
                              std::int64_t first_row) {
  const std::size_t count = rows.empty() ? 0 : rows.size() / row_bytes;
  std::int64_t sum = 0;
#pragma omp parallel for reduction(+ : sum) if (count > 1 && rows.size() > 1'000'000)
  for (std::size_t row = 0; row < count; ++row) {
    const auto* bytes = reinterpret_cast<const Bytef*>(&rows[row * row_bytes]);
    const auto start = static_cast<std::uint32_t>(first_row + row);
    sum += static_cast<std::int64_t>(crc32_z(start, bytes, row_bytes));
  }
  return sum;
}

std::int64_t checksum_of_text(std::string_view text) {
  return checksum_of_rows(std::as_bytes(std::span(text)), text.size(), 0);
}

std::string notes_text(const CheckpointNotes& notes) {
  return json{{"solver", encode(notes.solver)}, {"run", encode(notes.run)}}.dump();
}

CheckpointNotes parse_notes(std::string_view text) {
  const json object = json::parse(text);
  return {decode(object.at("solver")), decode(object.at("run"))};
}

}  // namespace squall
