// The peak memory of a process that reads ratings and fits item-item: fit_memory FILE COLUMNS
#include <sys/resource.h>

#include <iostream>
#include <nearkin/io/read_ratings.hpp>
#include <nearkin/nearkin.hpp>

int main(int argc, char** argv) {
  namespace nk = nearkin;
  if (argc != 3) {
    std::cerr << "Usage: fit_memory FILE COLUMNS\n";
    return 2;
  }
  const nk::Ratings ratings = nk::read_ratings(argv[1], {.columns = argv[2]}).ratings();
  const nk::ItemKnn model{ratings};
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  const auto held = static_cast<double>(16 * ratings.size() + 8 * model.graph().neighbors());
  std::cout << "  ratings and " << model.graph().neighbors() << " kept neighbors: " << held / 1e6
            << " MB; peak: " << static_cast<double>(usage.ru_maxrss) * 1024 / 1e6 << " MB\n";
}
