// Writes made-up ratings with MovieLens-like skew, as CSV: generate_ratings 25000000 > ratings.csv
#include <charconv>
#include <cstdint>
#include <iostream>
#include <string_view>

#include "csv.hpp"
#include "power_law.hpp"

namespace {

bool parse(std::string_view text, std::uint32_t& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc{} && end == text.data() + text.size();
}

}  // namespace

int main(int argc, char** argv) {
  std::uint32_t count = 0;
  std::uint32_t seed = 1;
  if (argc < 2 || argc > 3 || !parse(argv[1], count) || (argc == 3 && !parse(argv[2], seed))) {
    std::cerr << "Usage: generate_ratings COUNT [SEED] > FILE\n";
    return 2;
  }
  nearkin::bench::PowerLaw shape = nearkin::bench::movielens_like(count);
  shape.seed = seed;
  std::ios::sync_with_stdio(false);
  nearkin::bench::write_csv(nearkin::bench::generate(shape), std::cout);
  if (std::cout.flush()) return 0;
  std::cerr << "generate_ratings: could not write the output\n";
  return 1;
}
