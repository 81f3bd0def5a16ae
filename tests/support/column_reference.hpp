#pragma once

#include <optional>

#include "support/fields.hpp"

namespace meltemi::tests {

/// The column of ClimaCore's column_*.csv.
class VerticalReference : public ReferenceTest {
 protected:
  void SetUp() override {
    ReferenceTest::SetUp();
    if (!IsSkipped()) grid.emplace(Context(), Levels(table("column_faces")["z"]));
  }
  template <class Space>
  [[nodiscard]] Table table_on(const Space& /*space*/) const {
    return table(Space::position == Position::face ? "column_faces" : "column_centers");
  }
  auto input(const auto& space, const std::string& name) const {
    auto field = make_field(space, name);
    field.set_values(table_on(space)[name]);
    return field;
  }
  void expect(const auto& space, const std::string& name, const auto& expression) const {
    EXPECT_LT(relative_error(evaluate(space, expression).values(), table_on(space)[name]), 1e-13) << name;
  }
  std::optional<ColumnGrid<double>> grid;
};

auto up(const auto& vector) { return component<0>(local(vector)); }

}  // namespace meltemi::tests
