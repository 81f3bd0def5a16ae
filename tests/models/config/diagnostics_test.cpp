#include "read_job.hpp"

namespace meltemi::atmosphere::impl {
namespace {

using test::refusal;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(DiagnosticsUnit, NamesFilesAsClimaAtmosDoes) {
  std::vector<std::string> names;
  for (const auto& diagnostic : read_text(R"(diagnostics:
    - {short_name: [ta, ua, ta], period: 900secs}
    - {short_name: ta, period: monthly, reduction_time: Average, compute_every: 6hours}
    - {short_name: ta, period: 900secs, writer: HDF5}
    - {short_name: massa, period: 2steps, reduction_time: max, writer: dict}
    - {short_name: ps, period: 1days, output_name: surface})")
                                    .job.run.diagnostics) {
    names.push_back(diagnostic.file_name());
  }
  EXPECT_THAT(names, ElementsAre("ta_15m_inst.nc", "ua_15m_inst.nc", "ta_1M_average.nc",
                                 "ta_15m_inst_native.nc", "massa_2it_max.txt", "surface.nc"));
}

TEST(DiagnosticsUnit, RefusesBadEntries) {
  expect_refusals(
      {{"diagnostics: [{short_name: pful, period: 1days}]", "did you mean pfull?"},
       {"diagnostics: [{short_name: rlut, period: 1days}]", "rlut: this model writes only"},
       {"diagnostics: [{short_name: ta}]", "period is missing"},
       {"diagnostics: [ta]", "expected an entry"},
       {"diagnostics: [{short_name: ta, period: 1days, reduction: min}]", "a diagnostic takes"},
       {"diagnostics: [{short_name: ta, period: 0.5secs}]", "whole seconds"},
       {"diagnostics: [{short_name: ta, period: 1days, pressure_coordinates: true, writer: h5}]",
        "needs writer: netcdf"},
       {"diagnostics: [{short_name: ta, period: 1days, output_name: ../x}]", "without slashes"},
       {"diagnostics: [{short_name: ta, period: 1days, output_name: day1.0}]", "name of a checkpoint"},
       {"diagnostics: [{short_name: [ta, ua], period: 1days, output_name: x}]", "single short_name"},
       {"diagnostics: [{short_name: ta, period: 1h, reduction_time: min, compute_every: 2h}]",
        "not be longer"},
       {"diagnostics: [{short_name: ta, period: 1days}, {short_name: ta, period: daily}]",
        "writes ta_1d_inst.nc too"}});
}

TEST(DiagnosticsUnit, RefusesAVariableWhoseNameItsFileCannotHold) {
  test::ScratchFolder folder;
  const std::string config = folder.write("case.yml", "t_end: 2days");
  for (const char* name :
       {"time", "time_bnds", "nv", "lon_bnds", "lat_bnds", "x_bnds", "y_bnds", "z_physical"})
    EXPECT_THAT(refusal([&] { read_users_job({config}, name); }), HasSubstr("name of a coordinate")) << name;
  for (const char* name : {"dq/dt", "-q", ".q", ""})
    EXPECT_THAT(refusal([&] { read_users_job({config}, name); }), HasSubstr("cannot be written")) << name;
  EXPECT_NO_THROW(read_users_job({config}, "q_bnds"));
  expect_refusals(
      {{"{config: column, ensemble_size: 2, ensemble: [{name: C_H, from: 0, to: 1}], tracers: [{name: C_H}]}",
        "a coordinate of the ensemble is called C_H"}});
}

}  // namespace
}  // namespace meltemi::atmosphere::impl
