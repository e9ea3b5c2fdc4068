#include "nearkin/core/execution.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <functional>
#include <stdexcept>
#include <thread>
#include <vector>

#include "support/catch.hpp"

namespace nearkin::test {
namespace {

/// Whether a loop over `count` positions reaches each exactly once.
bool visits_each_position_once(const Execution& execution, std::size_t count) {
  std::vector<int> visits(count);
  detail::parallel_chunks(execution, "counting", count, 7, [&](std::size_t first, std::size_t end) {
    for (std::size_t position = first; position < end; ++position) ++visits.at(position);
  });
  return visits == std::vector<int>(count, 1);
}

TEST_CASE("The parallel loop reaches each position once", "[core]") {
  const int threads = GENERATE(0, 1, 2, 8);
  const auto count = GENERATE(as<std::size_t>{}, 0, 1, 7, 8, 1000);
  CHECK(visits_each_position_once({.threads = threads}, count));
}

TEST_CASE("Each worker number belongs to one thread, and the caller is worker 0", "[core]") {
  constexpr unsigned workers = 3;
  std::vector<std::thread::id> owners(workers);
  std::atomic<unsigned> arrived{0};
  detail::parallel_for({}, "meeting", workers, workers, [&](std::size_t, unsigned worker) {
    owners.at(worker) = std::this_thread::get_id();
    // No worker can take a second task until each holds one.
    for (++arrived; arrived < workers;) std::this_thread::yield();
  });
  CHECK(owners[0] == std::this_thread::get_id());
  CHECK(owners[1] != owners[0]);
  CHECK(owners[2] != owners[0]);
  CHECK(owners[2] != owners[1]);
}

TEST_CASE("There are never more workers than tasks, and a bad count is refused", "[core]") {
  CHECK(detail::worker_count({.threads = 8}, 100) == 8);
  CHECK(detail::worker_count({.threads = 8}, 3) == 3);
  CHECK(detail::worker_count({.threads = 8}, 0) == 1);
  CHECK_THROWS_WITH(detail::worker_count({.threads = -1}, 1), says("threads is -1"));
  CHECK_THROWS_WITH(detail::worker_count({.threads = 5000}, 9), says("threads is 5000"));
}

#ifdef __linux__
TEST_CASE("The default uses only the cores that the caller may run on", "[core]") {
  unsigned workers = 0;
  std::thread{[&] {
    cpu_set_t one{};
    CPU_SET(static_cast<std::size_t>(sched_getcpu()), &one);
    if (sched_setaffinity(0, sizeof one, &one) == 0) workers = detail::worker_count({}, 100);
  }}.join();
  CHECK(workers == 1);
}

TEST_CASE("Starting workers leaves every thread free to run where the caller may", "[core]") {
  const unsigned cores = detail::available_cores();
  std::atomic<bool> all_started{false};
  unsigned workers_cores = 0;
  detail::run_on_new_threads(2, [&](unsigned worker) {
    if (worker == 0) all_started = true;
    while (!all_started) std::this_thread::yield();
    if (worker == 1) workers_cores = detail::available_cores();
  });
  CHECK(workers_cores == cores);
  // A worker may end before it is moved.
  for (int round = 0; round < 200; ++round) detail::run_on_new_threads(2, [](unsigned) {});
  CHECK(detail::available_cores() == cores);
}
#endif

TEST_CASE("A task's exception reaches the caller, and stops the loop", "[core]") {
  const unsigned workers = GENERATE(1U, 2U, 8U);
  std::atomic<unsigned> started{0};
  const auto fail = [&](std::size_t, unsigned) {
    ++started;
    throw std::domain_error{"the host's own"};
  };
  CHECK_THROWS_AS(detail::parallel_for({}, "failing", 1000, workers, fail), std::domain_error);
  CHECK(started <= workers);
}

TEST_CASE("Progress rises to the total", "[core]") {
  std::vector<Progress> reports;
  const Execution execution{.threads = GENERATE(1, 4), .progress = [&](const Progress& progress) {
                              reports.push_back(progress);
                              return true;
                            }};
  REQUIRE(visits_each_position_once(execution, 700));
  REQUIRE_FALSE(reports.empty());
  CHECK(std::ranges::is_sorted(reports, {}, &Progress::done));
  CHECK(reports.back().stage == "counting");
  CHECK(reports.back().done == 100);
  CHECK(reports.back().total == 100);
}

TEST_CASE("The progress callback can cancel", "[core]") {
  const Execution execution{.progress = [](const Progress& progress) { return progress.done < 5; }};
  std::atomic<int> finished{0};
  const auto run = [&](unsigned workers) {
    detail::parallel_for(execution, "fitting", 100, workers,
                         [&](std::size_t, unsigned) { ++finished; });
  };
  CHECK_THROWS_WITH(run(1), says("while fitting"));
  CHECK(finished == 5);
  CHECK_THROWS_AS(run(4), Cancelled);
}

TEST_CASE("A host's executor may run the workers in turn, in any order", "[core]") {
  unsigned asked_for = 0;
  const Execution execution{
      .threads = 4, .executor = [&](unsigned workers, const std::function<void(unsigned)>& work) {
        asked_for = workers;
        for (unsigned worker = workers; worker > 0; --worker) work(worker - 1);
      }};
  CHECK(visits_each_position_once(execution, 100));
  CHECK(asked_for == 4);
  CHECK_THROWS_AS(detail::parallel_for(execution, "failing", 9, 4,
                                       [](std::size_t, unsigned) { throw DataError{"bad"}; }),
                  DataError);
}

TEST_CASE("The parallel loop works in a child forked after its use", "[core]") {
  REQUIRE(visits_each_position_once({.threads = 4}, 100));
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);  // Turns a hang into a failure.
    _exit(visits_each_position_once({.threads = 4}, 100) ? 0 : 1);
  }
  int status = -1;
  REQUIRE(waitpid(child, &status, 0) == child);
  CHECK(status == 0);
}

}  // namespace
}  // namespace nearkin::test
