#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace nearkin::cli {

/// A score against k, for each measure, in one panel for each model.
struct Plot {
  struct Point {
    /// May be `all`.
    std::int64_t k = 1;
    double score = 0;
  };
  struct Series {
    std::string model;
    std::string measure;
    std::vector<Point> points;
  };

  std::string title;
  std::string score_name;
  bool lower_is_better = true;
  std::vector<Series> series{};
};

[[nodiscard]] std::string draw_svg(const Plot& plot);

}  // namespace nearkin::cli
