#include <vector>

#include <gtest/gtest.h>

#include <meltemi/layouts/ranks/machine.hpp>

#include "../driver/scratch_folder.hpp"

namespace meltemi::impl {
namespace {

class MachineUnit : public testing::Test {
 protected:
  HostMemory memory_with(const std::string& groups, const std::string& mounts) {
    root.write("proc/meminfo", "MemTotal: 1000000 kB\nMemFree: 1 kB\nMemAvailable: 500000 kB\n");
    root.write("proc/self/cgroup", groups);
    root.write("proc/self/mountinfo", "20 1 8:1 / / rw - ext4 /dev/sda1 rw\n" + mounts);
    return host_memory(root / "");
  }
  test::ScratchFolder root;
  const std::string unified = "30 20 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw,nsdelegate\n";
};

TEST_F(MachineUnit, WithoutALimitTheMemoryIsTheMachines) {
  root.write("sys/fs/cgroup/user/memory.max", "max\n");
  root.write("sys/fs/cgroup/other/memory.max", "1000\n");
  const HostMemory memory = memory_with("0::/user\n", unified);
  EXPECT_EQ(memory.total, 1024e6);
  EXPECT_EQ(memory.free, 512e6);
  EXPECT_FALSE(memory.is_limited);
}

TEST_F(MachineUnit, TheTightestParentGroupCounts) {
  root.write("sys/fs/cgroup/job_7/step_0/task_0/memory.max", "max\n");
  root.write("sys/fs/cgroup/job_7/step_0/memory.max", "8000\n");
  root.write("sys/fs/cgroup/job_7/step_0/memory.current", "100\n");
  root.write("sys/fs/cgroup/job_7/memory.max", "9000\n");
  root.write("sys/fs/cgroup/job_7/memory.current", "5000\n");
  root.write("sys/fs/cgroup/job_7/memory.stat", "anon 4000\ninactive_file 700\nactive_file 300\n");
  const HostMemory memory = memory_with("0::/job_7/step_0/task_0\n", unified);
  EXPECT_EQ(memory.total, 8000);
  EXPECT_EQ(memory.free, 5000);
  EXPECT_TRUE(memory.is_limited);
}

TEST_F(MachineUnit, AContainerSeesItsGroupAsTheRoot) {
  root.write("sys/fs/cgroup/memory.max", "7000\n");
  EXPECT_EQ(memory_with("0::/\n", unified).total, 7000);
  root.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "6000\n");
  const std::string mount = "31 20 0:27 /docker/ab /sys/fs/cgroup/memory ro - cgroup cgroup rw,memory\n";
  EXPECT_EQ(memory_with("4:memory:/docker/ab\n", mount).total, 6000);
  root.write("sys/fs/cgroup/memory/memory.stat", "cache 0\nhierarchical_memory_limit 5000\n");
  EXPECT_EQ(memory_with("4:memory:/docker/ab\n", mount).total, 5000);
}

TEST_F(MachineUnit, ReadsVersion1) {
  root.write("cgroups/slurm/job_7/step_0/memory.limit_in_bytes", "9223372036854771712\n");
  root.write("cgroups/slurm/job_7/memory.limit_in_bytes", "9000\n");
  root.write("cgroups/slurm/job_7/memory.usage_in_bytes", "3000\n");
  root.write("cgroups/slurm/job_7/memory.stat", "inactive_file 1\ntotal_inactive_file 500\n");
  const HostMemory memory = memory_with("5:cpu,cpuacct:/\n4:blkio,memory:/slurm/job_7/step_0\n0::/\n",
                                        unified + "31 20 0:27 / /cgroups rw - cgroup none rw,blkio,memory\n");
  EXPECT_EQ(memory.total, 9000);
  EXPECT_EQ(memory.free, 6500);
}

TEST_F(MachineUnit, EachAllowedCoreIsDividedAmongItsRanks) {
  const auto first_share = [](const std::vector<Cores>& all) { return share_of_cores(all.front(), all); };
  const Cores low(0xFF), high(0xFF00);
  EXPECT_EQ(first_share(std::vector(8, low)), 1);
  EXPECT_EQ(first_share(std::vector(20, low)), 1);
  EXPECT_EQ(first_share(std::vector(3, Cores(0xFFF))), 4);
  EXPECT_EQ(first_share({low, high, high}), 8);
  EXPECT_EQ(first_share({low, high, low, high}), 4);
  EXPECT_EQ(first_share({low | high, high}), 12);
}

}  // namespace
}  // namespace meltemi::impl
