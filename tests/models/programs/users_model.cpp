// The only file of these tests that includes the library, which keeps their build short.
#include <meltemi/core/core.hpp>
#include <meltemi/models/driver/driver.hpp>

namespace meltemi::test {
namespace {

template <class Space>
struct State {
  Field<float, Space> q;
  [[nodiscard]] auto fields() const { return std::tie(q); }
};

// Each step builds on a field, a number and the time, so a restart needs all three.
template <class Space, class Start>
driver::Model model_on(const Space& space, const Start& start, const driver::Config& config) {
  const State<Space> y{evaluate(space, start, "tracer")};
  const auto memory = make_field(space, "memory");
  const auto count = std::make_shared<double>(0);
  const double growth = config.real("growth");
  driver::Model model(y, [=](double t, double dt) {
    assign(memory, 0.5 * memory + (t / dt + ++*count) * 1e-3);
    assign(y.q, growth * y.q + memory);
  });
  model.hold(memory);
  model.hold("count", [=] { return *count; }, [=](double saved) { *count = saved; });
  model.output("q", y.q);
  model.output("count", [=] { return *count; });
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
  const HorizontalGrid<float> plane(Context(), Rectangle({600, 3}, {0.7, 2, false}), 2);
  const auto slope = abs(x_coordinate() - 200) + 1000 * y_coordinate();
  if (config.text("shape") == "plane") return model_on(plane.surface(), slope, config);
  return model_on(ExtrudedGrid<float>(plane, levels).faces(), slope + height(), config);
}

}  // namespace

driver::Definition users_model() {
  using namespace driver;
  return {.name = "mine",
          .keys = {key("shape", "box", rules::choice("box plane columns hill"), "The grid"),
                   key("third_face", "30", rules::between(11, 99), "Its height"),
                   key("summit", "200", rules::number, "Where the hill is"),
                   key("growth", "1", rules::number, "Factor on the tracer in each step"),
                   key("t_end", "2hours", rules::instant, "Time to stop at")},
          .variables = {{"q", "Tracer", "", "1"}, {"count", "Steps", "", "1"}},
          .make_float32 = make};
}

}  // namespace meltemi::test
