// Points as vectors, for the host's geometry.
#pragma once

#include <cmath>

#include "amr/mesh/box.hpp"

namespace squall {

inline Point operator+(const Point& a, const Point& b) {
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}
inline Point operator-(const Point& a, const Point& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}
inline Point operator*(double factor, const Point& a) {
  return {factor * a[0], factor * a[1], factor * a[2]};
}
inline Point operator/(const Point& a, double divisor) {
  return {a[0] / divisor, a[1] / divisor, a[2] / divisor};
}
inline double dot(const Point& a, const Point& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}
inline Point cross(const Point& a, const Point& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}
inline double norm(const Point& a) { return std::sqrt(dot(a, a)); }
/// Of length 1, or 0 if `a` is.
inline Point unit(const Point& a) {
  const double length = norm(a);
  return length > 0 ? a / length : a;
}

}  // namespace squall
