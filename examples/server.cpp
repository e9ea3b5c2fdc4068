// A server's pattern: many threads query one model while a fresh one is loaded and swapped in.

#include <atomic>
#include <filesystem>
#include <iostream>
#include <memory>
#include <mutex>
#include <nearkin/recommender.hpp>
#include <thread>
#include <vector>

namespace nk = nearkin;

namespace {

using Model = nk::Recommender<int>;

/// A request keeps the model that it began with, and the last one to finish frees it. The lock is
/// held only to copy a pointer.
class Current {
 public:
  [[nodiscard]] std::shared_ptr<const Model> get() const {
    const std::scoped_lock lock{mutex_};
    return model_;
  }

  /// If the file is bad this throws, and the old model stays.
  void load(const std::filesystem::path& file) {
    auto fresh = std::make_shared<const Model>(Model::load(file));
    const std::scoped_lock lock{mutex_};
    model_.swap(fresh);
  }

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<const Model> model_;
};

/// Usually a process of its own. In these made-up clicks, item 100 goes with a new one each day.
void fit_at_night(int day, const std::filesystem::path& file) {
  Model{nk::Dataset<int>::from_events({{1, 100}, {2, 100}, {2, 100 + day}})}.save(file);
}

}  // namespace

int main() {
  const std::filesystem::path file = "server-example.nearkin";
  Current current;
  fit_at_night(1, file);
  current.load(file);

  std::atomic<bool> open = true;
  std::atomic<std::size_t> served = 0;
  std::vector<std::thread> workers(4);
  for (std::thread& worker : workers) {
    worker = std::thread{[&] {
      while (open) served += current.get()->recommend(1).size();
    }};
  }

  for (int day = 2; day <= 4; ++day) {
    fit_at_night(day, file);
    current.load(file);
    std::cout << "day " << day << ": user 1 is shown item "
              << current.get()->recommend(1).at(0).item << '\n';
  }

  open = false;
  for (std::thread& worker : workers) worker.join();
  std::cout << served << " picks were served meanwhile\n";
  std::filesystem::remove(file);
}
