#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>
#include <functional>
#include <string_view>
#include <system_error>
#include <thread>
#include <vector>

#ifdef __linux__
#include <pthread.h>
#include <sched.h>
#endif

#include "nearkin/core/error.hpp"
#include "nearkin/core/simd.hpp"

namespace nearkin {

/// How far one stage of a long job has come.
struct Progress {
  std::string_view stage;
  std::size_t done = 0;
  std::size_t total = 0;
};

/// Runs `work(0)` to `work(workers - 1)`, in any order or at once, and returns when all have.
/// `work` does not throw.
using Executor = std::function<void(unsigned workers, const std::function<void(unsigned)>& work)>;

/// Where a fit or a batch runs. Only `simd` can change a result, and only by rounding.
struct Execution {
  /// 0 means every core that the process may run on.
  int threads = 0;
  /// Called by one worker, between tasks. Returning false throws `Cancelled` from the job.
  std::function<bool(const Progress&)> progress{};
  /// The host's own thread pool, in place of new threads.
  Executor executor{};
  Simd simd = Simd::best;
};

namespace detail {

[[nodiscard]] inline unsigned available_cores() {
#ifdef __linux__
  // hardware_concurrency ignores the affinity that containers and taskset impose.
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) {
    return static_cast<unsigned>(CPU_COUNT(&cores));
  }
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

/// How many workers `parallel_for` uses for this many tasks; at least 1.
[[nodiscard, gnu::noinline]] inline unsigned worker_count(const Execution& execution,
                                                          std::size_t tasks) {
  constexpr int most_threads = 4096;
  require(execution.threads >= 0 && execution.threads <= most_threads, "threads", execution.threads,
          "0 (every core) to 4096");
  if (tasks <= 1) return 1;
  const unsigned wanted =
      execution.threads == 0 ? available_cores() : static_cast<unsigned>(execution.threads);
  return static_cast<unsigned>(std::min<std::size_t>(wanted, tasks));
}

/// After an idle moment, Linux in a virtual machine often queues a new thread behind its parent,
/// and takes some 10 ms to move it. This moves it at once, and leaves it free to run anywhere.
inline void move_off_this_core([[maybe_unused]] std::thread& thread) {
#ifdef __GLIBC__
  cpu_set_t allowed;
  const int here = sched_getcpu();
  if (here < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
  cpu_set_t others = allowed;
  CPU_CLR(static_cast<std::size_t>(here), &others);
  pthread_setaffinity_np(thread.native_handle(), sizeof others, &others);
  pthread_setaffinity_np(thread.native_handle(), sizeof allowed, &allowed);
#endif
}

inline void run_on_new_threads(unsigned workers, const std::function<void(unsigned)>& work) {
  std::vector<std::thread> threads;
  threads.reserve(workers - 1);
  for (unsigned worker = 1; worker < workers; ++worker) {
    try {
      move_off_this_core(threads.emplace_back(std::cref(work), worker));
    } catch (const std::exception&) {
      break;  // The workers that did start take over its tasks.
    }
  }
  work(0);
  for (std::thread& thread : threads) thread.join();
}

/// Calls `body(task, worker)` for each task below `tasks`, handing them out in order as workers
/// come free. `worker` is below `workers`, and indexes scratch space. The first exception stops
/// the rest and is rethrown here.
[[gnu::noinline]] inline void parallel_for(const Execution& execution, std::string_view stage,
                                           std::size_t tasks, unsigned workers,
                                           const std::function<void(std::size_t, unsigned)>& body) {
  std::atomic<std::size_t> next{0};
  std::atomic<bool> failed{false};
  std::exception_ptr failure;
  const auto report = [&](std::size_t done) {
    if (execution.progress && !execution.progress({stage, done, tasks})) {
      throw Cancelled{concat("cancelled while ", stage)};
    }
  };
  const std::function<void(unsigned)> work = [&](unsigned worker) {
    try {
      for (std::size_t task = next++; task < tasks && !failed; task = next++) {
        if (worker == 0) report(task);
        body(task, worker);
      }
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  };
  if (workers > 1 && execution.executor) {
    execution.executor(workers, work);
  } else {
    run_on_new_threads(workers, work);
  }
  if (failure) std::rethrow_exception(failure);
  report(tasks);
}

/// Calls `body(first, last)` on runs of `chunk` positions that together cover 0 to `count`.
[[gnu::noinline]] inline void parallel_chunks(
    const Execution& execution, std::string_view stage, std::size_t count, std::size_t chunk,
    const std::function<void(std::size_t, std::size_t)>& body) {
  const std::size_t tasks = (count + chunk - 1) / chunk;
  parallel_for(execution, stage, tasks, worker_count(execution, tasks),
               [&](std::size_t task, unsigned /*worker*/) {
                 body(task * chunk, std::min(count, (task + 1) * chunk));
               });
}

}  // namespace detail
}  // namespace nearkin
