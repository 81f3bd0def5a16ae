#include <meltemi/core/meshes/cubed_sphere.hpp>
#include <meltemi/core/reductions/reduce.hpp>
#include <meltemi/models/driver/driver.hpp>
#include <meltemi/models/shallow_water/cases.hpp>
#include <meltemi/models/shallow_water/equations.hpp>

namespace meltemi::shallow_water::impl {
namespace {

template <class Real>
void add_diagnostics(driver::Model& model, const State<Real>& y, const Planet<Real>& planet,
                     const SphereField<Real>& work) {
  model.output("h", y.h);
  model.output("eta", work, [=] { assign(work, y.h + planet.ground); });
  model.output("ua", work, [=] { assign(work, component<0>(local(y.u))); });
  model.output("va", work, [=] { assign(work, component<1>(local(y.u))); });
  model.output("rv", work, [=] {
    assign(work, component<0>(local(curl(y.u))));
    dss(work);
  });

  const auto volume = [=] { return integral(y.h); };
  const auto energy = [=] {
    assign(work, y.h * (0.5 * norm_squared(y.u) + planet.gravity * (0.5 * y.h + planet.ground)));
    return integral(work);
  };
  model.output("volume", volume);
  model.output("energy", energy);
  model.budget("mass", volume, 250);
  // Hyperdiffusion and the time step both take some, so its drift is reported and not tested.
  model.budget("energy", energy);
}

// The flow of case 2 is steady, so its exact depth is the first one.
template <class Real>
void add_error_norms(driver::Model& model, const SphereField<Real>& h, const SphereField<Real>& work) {
  const SphereField<Real> exact(h.space(), "exact depth");
  exact.array().copy_from(h.space().grid().context(), h.array());
  const auto error = [=] {
    assign(work, abs(h - exact));
    return work;
  };
  const auto l2 = [](const SphereField<Real>& x) { return std::sqrt(integral(x * x)); };
  model.output("error_l1", [=] { return integral(error()) / integral(exact); });
  model.output("error_l2", [=] { return l2(error()) / l2(exact); });
  model.output("error_linf", [=] { return maximum(error()) / maximum(exact); });
}

}  // namespace

template <class Real>
std::shared_ptr<driver::impl::Runnable> make_model(const Settings& settings) {
  using Given = Start<Real>;
  const HorizontalGrid<Real> grid(Context(), CubedSphere(settings.radius, settings.h_elem), settings.nh_poly);
  const auto sphere = grid.surface();
  const auto start =
      evaluate(sphere, pointwise(InitialFlow<Real>{settings}, longitude(), latitude()), "start");
  const Planet<Real> planet{static_cast<Real>(settings.gravity),
                            evaluate(sphere, start.member(&Given::ground), "ground"),
                            evaluate(sphere, start.member(&Given::coriolis), "Coriolis parameter")};
  const State<Real> y{evaluate(sphere, start.member(&Given::surface) - planet.ground, "depth"),
                      evaluate(sphere, covariant(start.member(&Given::wind)), "velocity")};
  // Copies of a node can differ in the last bit of their coordinates.
  dss(y);
  if (const double least = minimum(y.h); least <= 0) {
    throw InputError(
        "with these values of planet_radius, rotation_rate and gravity, the depth of this case falls to " +
        std::to_string(std::lround(least)) + " m");
  }

  const double spacing = node_spacing(settings);
  const Tendency<Real> tendency(y, planet, settings.hyperdiffusion * spacing * spacing * spacing);
  const driver::Stepper<State<Real>> stepper(driver::Scheme::ssprk3(), y, {.explicit_tendency = tendency});
  driver::Model model(y, [stepper](double t, double dt) { stepper.step(t, dt); });

  const SphereField<Real> work(sphere, "diagnostic");
  add_diagnostics(model, y, planet, work);
  if (settings.kind == Case::steady_flow) add_error_norms<Real>(model, y.h, work);
  return model;
}

template std::shared_ptr<driver::impl::Runnable> make_model<float>(const Settings&);
template std::shared_ptr<driver::impl::Runnable> make_model<double>(const Settings&);

}  // namespace meltemi::shallow_water::impl
