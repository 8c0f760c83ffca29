#pragma once

namespace squall {

/// Viscosity and heat conduction, relative to the viscosity at the reference temperature.
template <class T>
struct Transport {
  T conduction;  ///< the conductivity over the viscosity
  /// Sutherland's law is `scale` T^1.5 / (T + `constant`). A scale of 0 stands for no variation.
  T sutherland_scale;
  T sutherland_constant;
};

}  // namespace squall
