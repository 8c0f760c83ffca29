#pragma once

#include <string>
#include <vector>

#include "amr/expression/expression.hpp"

namespace squall {

/// A field as files hold it: vectors have three components in any dimension.
struct OutputField {
  std::string name;
  std::vector<Expression> components;
};

/// "density" for a scalar; "velocity_x" and so on for a vector.
inline std::string component_name(const std::string& field, std::size_t component,
                                  std::size_t components) {
  return components == 1 ? field : field + '_' + "xyz"[component];
}

inline std::vector<Expression> all_components(const std::vector<OutputField>& fields) {
  std::vector<Expression> all;
  for (const OutputField& field : fields) {
    all.insert(all.end(), field.components.begin(), field.components.end());
  }
  return all;
}

}  // namespace squall
