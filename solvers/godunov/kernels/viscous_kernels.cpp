// Viscous stress and heat conduction, from the state half way through the step.
#include "solvers/godunov/kernels/patch_scheme.hpp"

namespace squall {
namespace {

template <class Gas>
using ViscousTeam = Team<typename Gas::Real, Gas::dimension, 2>;

template <class GasType>
class Viscous : public PatchScheme<GasType, ViscousTeam<GasType>> {
  using Base = PatchScheme<GasType, ViscousTeam<GasType>>;

 public:
  using Base::dim;
  using typename Base::Crew;
  using typename Base::Gas;
  using typename Base::T;
  using typename Base::V;
  /// Velocity and temperature.
  static constexpr int loaded = dim + 1;
  /// Those, then one derivative along the face for each axis: of the normal velocity or, for the
  /// face's own axis, the divergence within the face.
  static constexpr int face = dim > 1 ? 2 * dim + 1 : loaded;
  static constexpr int flux = dim + 1;
  static constexpr int behind = 1;
  static constexpr int ahead = 1;
  static constexpr int depth = 1;
  static constexpr bool adds_to_records = true;
  using Face = Vec<V, face>;
  using Flux = Vec<V, flux>;
  /// The state to add to, asked for a stage early.
  using Own = typename Crew::template Private<Gas::count>;

  SQUALL_INLINE Viscous(const UpdateJob& job, int number, const Crew& team,
                        typename Base::Extra& extra, Own& own)
      : Base(job, number, team, extra, 1),
        viscosity_(viscosity_over_dx<T>(job, this->access().patch.location.level)),
        own_(own) {}

  template <class Plane>
  SQUALL_INLINE void fetch(int z, Plane& plane) const {
    const WorkBlocks& blocks = this->job_.midway;
    this->team_.fetch(
        work_slab<T>(blocks, this->number_, dim, blocks.rim).from_variable(1).read_only(), z,
        plane);
  }
  template <class Plane>
  SQUALL_INLINE void receive(Plane& /*plane*/) const {
    this->team_.receive();
  }

  template <class Planes, class Faces>
  SQUALL_INLINE void predict(const Planes& ring, int z, bool inside, Faces& faces) const {
    this->ask_early(z, own_,
                    [&](int v, int at) SQUALL_LAMBDA { return load_result(this->next(v, at)); });
    this->team_.all(Crew::grown(inside ? 1 : 0), [&](int c) SQUALL_LAMBDA {
      const auto cells = Base::stencil(ring, z, c);
      const auto derivative = [&](int component, int axis) SQUALL_LAMBDA {
        return by_aspect(this->job_, axis, T(0.5)) *
               (cells.moved(axis, 1)[component] - cells.moved(axis, -1)[component]);
      };
      const auto own = cells.center();
      const auto stretch =
          make_vec<dim>([&](int axis) SQUALL_LAMBDA { return derivative(axis, axis); });
      const auto states = make_vec<dim>([&](int axis) SQUALL_LAMBDA {
        return make_vec<face>([&](int v) SQUALL_LAMBDA {
          if (v < loaded) return own[v];
          if (v - loaded != axis) return derivative(axis, v - loaded);
          return dim == 3 ? stretch[(axis + 1) % dim] + stretch[(axis + 2) % dim]
                          : stretch[(axis + 1) % dim];
        });
      });
      SQUALL_UNROLL for (int axis = 0; axis < dim; ++axis)
          faces.set(c, axis, states[axis], states[axis]);
    });
  }

  template <int Axis>
  [[nodiscard]] SQUALL_INLINE Flux solve(const Face& left, const Face& right, int c, int z) const {
    const Transport<T>& transport = constants_of<T>(this->job_).transport;
    const Face mean = T(0.5) * (left + right);
    const Face normal = this->aspect(Axis) * (right - left);
    const auto along_face = [&](int axis) SQUALL_LAMBDA {
      return dim > 1 ? mean[(loaded + axis) % face] : V{};
    };
    const V viscosity = -viscosity_ * relative_viscosity(transport, mean[dim]);
    Flux f;
    f[dim] = viscosity * transport.conduction * normal[dim];
    SQUALL_UNROLL for (int i = 0; i < dim; ++i) {
      f[i] = viscosity * stress(i == Axis, normal[i], i == Axis ? normal[i] : along_face(i),
                                normal[Axis] + along_face(Axis));
      f[dim] += f[i] * mean[i];
    }
    this->template keep<Axis>(f, c, z);
    return f;
  }

  template <class Planes>
  [[nodiscard]] SQUALL_INLINE auto recall(const Planes& /*ring*/, int c, int /*at*/,
                                          int /*z*/) const {
    return own_.get(c);
  }

  SQUALL_INLINE void update(Vec<V, Gas::count> u, int /*c*/, int at, int /*z*/, const Flux& net) {
    SQUALL_UNROLL for (int v = 1; v < Gas::count; ++v) {
      u[v] += this->dt_dx_ * net[v - 1];
      store_result(this->next(v, at), u[v]);
    }
    if (any(watch_.observe(this->job_, this->gas().primitive(u), this->extra_.level)))
        [[unlikely]] {
      report_trouble(this->job_, this->patch_number());
    }
  }

  SQUALL_INLINE void finish() const { watch_.report(this->job_); }

 private:
  T viscosity_;
  Own& own_;
  Watch<Gas, V> watch_;
};

}  // namespace

template <>
SweepLaunch viscous_kernel<this_target>(const KernelChoice& choice) {
  return for_gas(
      choice, []<class Gas>(Gas) { return sweep_launch<Viscous<Gas>, resident_blocks<Gas>(2)>(); });
}

}  // namespace squall
