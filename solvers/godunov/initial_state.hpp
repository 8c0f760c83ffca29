// The initial state of a gas on a given mesh. All calls are collective.
#pragma once

#include "amr/probe/probe.hpp"
#include "amr/regrid/level_choice.hpp"
#include "solvers/godunov/gas_model.hpp"

namespace squall {

/// Throws `SettingError`, with the place, where the state is not physical on the probe's mesh.
Scales check_initial_state(const FlowCase& flow, Probe& probe);

/// The initial state with the deposits' heat. A deposit that holds no cell centre yet is left out.
FlowState heated_state(const FlowCase& flow, Probe& probe);

/// Throws `SettingError` for a deposit that `heated_state` leaves out.
void check_deposits(const FlowCase& flow, Probe& probe);

/// The user's rules, and the finest level on deposits and on jumps too small for coarse cells.
LevelChoice initial_level_choice(const FlowCase& flow);

}  // namespace squall
