// Keys that belong to some methods only, or whose values depend on the method.
#pragma once

#include <functional>
#include <string>

#include "src/case/draft.hpp"

namespace squall {

enum class Family { compressible, incompressible };

/// The names of the methods for which `holds`, as in `"ctu" or "van-leer"`.
std::string methods_where(const std::function<bool(const Method&)>& holds);

/// Other methods give `key` no default. They check a value that is given, and report it as unused.
Key used_by(Family family, Draft& draft, Key key);

/// For physics that a run cannot just leave out: an incompressible method refuses `key`, saying
/// `why`, unless `is_off` once it has been read.
Key needs_gas(Draft& draft, const std::string& why, std::function<bool()> is_off, Key key);

/// Positive; for an incompressible method also one number, the same under [initial] and on sides.
Kind density_field(Expression& target, Draft& draft);
/// Positive, unless the method is incompressible.
Kind pressure_field(Expression& target, Draft& draft);

}  // namespace squall
