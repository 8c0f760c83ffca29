// Moves one passive scalar with the gas's own mass fluxes, so a uniform one stays uniform.
#include "solvers/gas/reconstruction.hpp"
#include "solvers/godunov/kernels/patch_scheme.hpp"

namespace squall {
namespace {

template <class Gas, Reconstruction Kind>
using ScalarTeam = Team<typename Gas::Real, Gas::dimension, stencil_width(Kind) + 1>;

template <class GasType, Reconstruction Kind>
class PassiveScalar : public PatchScheme<GasType, ScalarTeam<GasType, Kind>> {
  using Base = PatchScheme<GasType, ScalarTeam<GasType, Kind>>;

 public:
  using Base::dim;
  using typename Base::Crew;
  using typename Base::Gas;
  using typename Base::T;
  using typename Base::V;
  /// Density, velocity and the mass fraction.
  static constexpr int loaded = Gas::count;
  static constexpr int fraction = Gas::last;
  static constexpr int face = 1;
  static constexpr int flux = 1;
  static constexpr int behind = stencil_width(Kind);
  static constexpr int ahead = behind;
  using One = Vec<V, 1>;

  /// What a column will need from memory, asked for a stage early.
  struct Own {
    typename Crew::template Private<dim> mass_fluxes;
    typename Crew::template Private<2> amount_and_density;
  };

  SQUALL_INLINE PassiveScalar(const UpdateJob& job, int number, const Crew& team,
                              typename Base::Extra& extra, Own& own)
      : Base(job, number, team, extra, Gas::count + job.scalar),
        bounds_(job.bounds[job.scalar]),
        own_(own) {}

  template <class Plane>
  SQUALL_INLINE void fetch(int z, Plane& plane) const {
    this->team_.fetch(this->extra_.slabs, z, plane, variable());
  }
  template <class Plane>
  SQUALL_INLINE void receive(Plane& plane) const {
    this->team_.convert(plane, [](const Vec<V, loaded>& u) SQUALL_LAMBDA {
      auto w = reciprocal(u[0]) * u;
      w[0] = u[0];
      return w;
    });
  }

  template <class Planes, class Faces>
  SQUALL_INLINE void predict(const Planes& ring, int z, bool inside, Faces& faces) const {
    this->ask_early(z, own_.amount_and_density, [&](int i, int at) SQUALL_LAMBDA {
      return load_result(i == 0 ? this->now(variable(), at) : this->next(0, at));
    });
    this->team_.all(Crew::grown(inside ? 1 : 0), [&](int c) SQUALL_LAMBDA {
      own_.mass_fluxes.set(c, make_vec<dim>([&](int axis) SQUALL_LAMBDA {
                             return load_result(this->mass_flux(axis, c, greater(z, 0)));
                           }));
      set_faces(Base::stencil(ring, z, c), faces);
    });
  }

  template <int Axis>
  [[nodiscard]] SQUALL_INLINE One solve(const One& left, const One& right, int c, int z) const {
    const V mass = own_.mass_fluxes.get(c)[Axis];
    const One f = mass * choose(mass > 0, left, right);
    this->template keep<Axis>(f, c, z, this->job_.scalar);
    return f;
  }

  template <class Planes>
  [[nodiscard]] SQUALL_INLINE auto recall(const Planes& /*ring*/, int c, int /*at*/,
                                          int /*z*/) const {
    return own_.amount_and_density.get(c);
  }

  SQUALL_INLINE void update(const Vec<V, 2>& given, int /*c*/, int at, int /*z*/,
                            const One& net) const {
    const V amount = given[0] + this->dt_dx_ * net[0];
    const V density = given[1];
    const auto stray = strays(bounds_, amount, density);
    if (any(stray)) [[unlikely]]
      report_trouble(this->job_, this->patch_number());
    // Round-off must not add up over the steps.
    const V bounded = lesser(greater(amount, static_cast<T>(bounds_.lower) * density),
                             static_cast<T>(bounds_.upper) * density);
    store_result(this->next(variable(), at), stray ? amount : bounded);
  }

 private:
  [[nodiscard]] SQUALL_INLINE int variable() const { return Gas::count + this->job_.scalar; }

  /// A cell's new fraction is a mean of what stays in it and what enters. So it is in bounds if all
  /// face values are, and if what leaves takes no more of either bound's room than there is.
  template <class Cells, class Faces>
  SQUALL_INLINE void set_faces(const Cells& cells, Faces& faces) const {
    const Slopes slopes{this->job_.limiter, this->job_.first_order};
    const auto profiles = make_vec<dim>([&](int axis) SQUALL_LAMBDA {
      return reconstruct<Kind>(slopes, [&](int offset) SQUALL_LAMBDA {
        return One{{cells.moved(axis, offset)[fraction]}};
      });
    });
    V drift{};
    V outflow{};
    V densest = cells[0];
    SQUALL_UNROLL for (int axis = 0; axis < dim; ++axis) {
      const V velocity = cells[1 + axis];
      const Cells lower = cells.moved(axis, -1);
      const Cells upper = cells.moved(axis, 1);
      drift -= by_aspect(this->job_, axis, velocity) * half_change<Kind>(profiles[axis])[0];
      // The flow's own speed and, if it spreads, its neighbours' share.
      outflow +=
          by_aspect(this->job_, axis,
                    magnitude(velocity) + T(0.5) * magnitude(upper[1 + axis] - lower[1 + axis]));
      densest += T(0.25) * magnitude(upper[0] - lower[0]);
    }
    // The part of the cell's mass that leaves it, estimated on the high side.
    const V courant = lesser(T(1.05) * this->dt_dx_ * outflow, V{} + 1);
    const V excess = lesser(densest * reciprocal(cells[0]) - 1, V{} + 1);
    const V leaving = greater(courant * (1 + (1 - courant) * excess), V{} + T(0.4));
    const V leverage = reciprocal(leaving) - 1;

    const V own = cells[fraction];
    const V room_below =
        this->job_.first_order ? V{} : greater(own - static_cast<T>(bounds_.lower), V{});
    const V room_above =
        this->job_.first_order ? V{} : greater(static_cast<T>(bounds_.upper) - own, V{});
    const V most = lesser(room_above, leverage * room_below);
    const V least = -lesser(room_below, leverage * room_above);
    const auto on_face = [&](const One& offset) SQUALL_LAMBDA {
      return One{{own + lesser(greater(offset[0] + this->dt_dx_ * drift, least), most)}};
    };
    SQUALL_UNROLL for (int axis = 0; axis < dim; ++axis) {
      faces.set(cells.c, axis, on_face(profiles[axis].below), on_face(profiles[axis].above));
    }
  }

  ScalarBounds bounds_;
  Own& own_;
};

}  // namespace

template <>
SweepLaunch scalar_kernel<this_target>(const KernelChoice& choice) {
  return for_gas(choice, [&]<class Gas>(Gas) {
    return choice.reconstruction == Reconstruction::plm
           ? sweep_launch < PassiveScalar<Gas, Reconstruction::plm>,
           Gas::dimension == 3 ? 3 : 4 > ()
           : sweep_launch<PassiveScalar<Gas, Reconstruction::ppm>, 2>();
  });
}

}  // namespace squall
