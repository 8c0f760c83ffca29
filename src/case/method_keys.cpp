#include "src/case/method_keys.hpp"

#include <fmt/format.h>

#include <utility>

namespace squall {
namespace {

Family family_of(const Method& method) {
  return method.is_incompressible ? Family::incompressible : Family::compressible;
}

/// Leaves the key out of the problem as run, where it would be reported as unused.
Default only_in(Family family, const Draft& draft, Default fallback) {
  fallback.make = [family, &draft, make = fallback.make](const Setting& table) {
    return make && family_of(draft.method()) == family ? make(table) : std::nullopt;
  };
  return fallback;
}

std::string marked(Family family, const std::string& about) {
  return (family == Family::compressible ? "*Gas.* " : "*Incompressible.* ") + about;
}

}  // namespace

std::string methods_where(const std::function<bool(const Method&)>& holds) {
  Names names;
  for (const Method& method : methods()) {
    if (holds(method)) names.push_back(in_quotes(method.name));
  }
  return listed(names);
}

Key used_by(Family family, Draft& draft, Key key) {
  key.about = marked(family, key.about);
  key.fallback = only_in(family, draft, key.fallback);
  key.then = [family, &draft, then = key.then](const Setting& setting) {
    if (family_of(draft.method()) != family) {
      draft.report_unused(setting, fmt::format("{} has no use for it", draft.method().name));
    } else if (then) {
      then(setting);
    }
  };
  return key;
}

Key needs_gas(Draft& draft, const std::string& why, std::function<bool()> is_off, Key key) {
  key.about = marked(Family::compressible, key.about);
  key.fallback = only_in(Family::compressible, draft, key.fallback);
  key.then = [&draft, why, is_off = std::move(is_off), then = key.then](const Setting& setting) {
    if (then) then(setting);
    if (!draft.is_incompressible() || is_off()) return;
    setting.refuse(fmt::format(
        "{} is incompressible, so {}; remove this, or set solver.method = {}", draft.method().name,
        why, methods_where([](const Method& method) { return !method.is_incompressible; })));
  };
  return key;
}

Kind density_field(Expression& target, Draft& draft) {
  Kind kind = draft.field(target, positive);
  kind.read = [&target, &draft, read = kind.read](const Setting& setting) {
    read(setting);
    const auto everywhere = draft.problem.flow.initial.density.constant();
    if (!draft.is_incompressible() || (everywhere && target.constant() == everywhere)) return;
    setting.refuse(fmt::format(
        "{} needs one density everywhere, so give {}; for buoyancy, carry a scalar and let gravity "
        R"(name it, as in fluid.gravity = [0, "-0.1 * salt"])",
        draft.method().name,
        everywhere ? fmt::format("{}, as initial.density is", *everywhere) : "a fixed number"));
  };
  return kind;
}

Kind pressure_field(Expression& target, Draft& draft) {
  return {"field, above 0 for a gas", [&target, &draft](const Setting& setting) {
            draft.field(target, draft.is_incompressible() ? Range{} : positive).read(setting);
          }};
}

}  // namespace squall
