// The only file of these tests that includes the library, which keeps their build short.
#include <csignal>

#include <meltemi/core/core.hpp>
#include <meltemi/models/driver/driver.hpp>

namespace meltemi::test {
namespace {

template <class Space>
struct State {
  Field<float, Space> q;
  [[nodiscard]] auto fields() const { return std::tie(q); }
};

// Variables that share a field.
template <class Space>
void add_derived(driver::Model& model, const Field<float, Space>& q, const driver::Config& config) {
  using Mean = driver::RunningMean<Field<float, Space>>;
  const auto work = make_field(q.space(), "work");
  const auto factor = [](std::string_view name) { return name == "twice" ? 2.0 : 3.0; };
  // The count shows how often the driver has asked for them.
  const auto calls = std::make_shared<double>(0);
  model.output("calls", [=] { return *calls; });
  for (const char* name : {"twice", "thrice"}) {
    model.output(name, work, [=] {
      ++*calls;
      assign(work, factor(name) * q);
    });
  }
  if (config.flag("fused")) {
    model.average_together<Field<float, Space>>({"twice", "thrice"}, [=](const std::vector<Mean>& means) {
      ++*calls;
      for (const Mean& one : means)
        assign(one.mean, (1 - one.share) * one.mean + one.share * factor(one.short_name) * q);
    });
  }
  const auto restored = std::make_shared<double>(0);
  model.after_restore([=] { *restored += largest_magnitude(q); });
  model.output("restored", [=] { return *restored; });
}

// What the driver must get right with no more than the calls of its first release.
template <class Space>
void add_known(driver::Model& model, const Space& space, const std::shared_ptr<double>& count, bool fused) {
  const auto work = make_field(space, "work");
  const auto warming = [=] { return 300 + 1e-5 * *count; };
  model.output("warming", work, [=] { assign(work, warming()); });
  if (fused) {
    model.average_together<Field<float, Space>>({"warming"}, [=](const auto& means) {
      for (const auto& one : means) assign(one.mean, one.mean + one.share * (warming() - one.mean));
    });
  }
  if constexpr (Space::has_nodes) {
    // It blows across the poles, at 1, 2, 3 and so on m/s.
    model.output("east", work, [=] { assign(work, -*count * sin(longitude())); });
    model.output("north", work, [=] { assign(work, -*count * cos(longitude()) * sin(latitude())); });
  }
}

// Each step builds on a field, a number and the time, so a restart needs all three.
template <class Space, class Start>
driver::Model model_on(const Space& space, const Start& start, const driver::Config& config) {
  const State<Space> y{evaluate(space, start, "tracer")};
  const auto memory = make_field(space, "memory");
  const auto count = std::make_shared<double>(0);
  const double growth = config.real("growth");
  const int signal_at = config.integer("signal_at_step");
  driver::Model model(y, [=](double t, double dt) {
    assign(memory, 0.5 * memory + (t / dt + ++*count) * 1e-3);
    assign(y.q, growth * y.q + memory);
    if (*count == signal_at) std::raise(SIGUSR1);
  });
  model.hold(memory);
  model.hold("count", [=] { return *count; }, [=](double saved) { *count = saved; });
  model.output("q", y.q);
  model.output("count", [=] { return *count; });
  add_derived(model, y.q, config);
  add_known(model, space, count, config.flag("fused"));
  if constexpr (Space::position == Position::center) {
    const auto pressure = make_field(space, "pressure");
    model.pressure(pressure, [=] { assign(pressure, 1e5 * exp((*count - height()) / 40)); });
  }
  if constexpr (!Space::has_nodes)
    model.member_coordinate({"lat", "Latitude", "latitude", "degrees_north"}, {-60, -30, 0, 30, 60});
  return model;
}

driver::Model make(const driver::Config& config) {
  const Levels levels({0, 10, config.real("third_face"), 100});
  if (config.text("shape") == "columns")
    return model_on(ColumnGrid<float>(Context(), levels, 5).centers(), height(), config);
  if (config.text("shape") == "hill") {
    const HorizontalGrid<float> line(Context(), Line({600, 3, false}), 2);
    const auto ground =
        evaluate(line.surface(), max(0, 20 - 0.1 * abs(x_coordinate() - config.real("summit"))));
    return model_on(TerrainGrid<float>(ground, levels).centers(), height(), config);
  }
  const bool is_sphere = config.text("shape") == "sphere";
  const HorizontalGrid<float> plane =
      is_sphere ? HorizontalGrid<float>(Context(), CubedSphere(1e6, 6), 2)
                : HorizontalGrid<float>(Context(), Rectangle({600, 3}, {0.7, 2, false}), 2);
  const auto slope = abs(meltemi::impl::first_coordinate() - 200) + 1000 * meltemi::impl::second_coordinate();
  if (is_sphere || config.text("shape") == "plane") return model_on(plane.surface(), slope, config);
  return model_on(ExtrudedGrid<float>(plane, levels).faces(), slope + height(), config);
}

}  // namespace

driver::Definition users_model() {
  using namespace driver;
  return {.name = "mine",
          .keys = {key("shape", "box", rules::choice("box plane columns hill sphere"), "The grid"),
                   key("third_face", "30", rules::between(11, 99), "Its height"),
                   key("summit", "200", rules::number, "Where the hill is"),
                   key("growth", "1", rules::number, "Factor on the tracer in each step"),
                   key("fused", "false", rules::flag, "Average in one call"),
                   key("signal_at_step", "0", rules::whole(0), "Step in which SIGUSR1 comes"),
                   key("t_end", "2hours", rules::duration, "Time to stop at")},
          .variables = {{"q", "Tracer", "", "1"},
                        {"count", "Steps", "", "1"},
                        {"twice", "Twice the tracer", "", "K"},
                        {"thrice", "Three times the tracer", "", "1"},
                        {"warming", "A slow rise", "", "K"},
                        {"east", "Eastward wind", "eastward_wind", "m s-1"},
                        {"north", "Northward wind", "northward_wind", "m s-1"},
                        {"calls", "Requests for those", "", "1"},
                        {"restored", "Largest tracer in the checkpoint", "", "1"}},
          .make_float32 = make,
          .default_set = DefaultSet{.averages = {"q", "count"}, .snapshots = {"thrice", "absent"}},
          .check = [](Config& config, Plan& plan) { plan.has_pressure = config.text("shape") != "plane"; }};
}

}  // namespace meltemi::test
